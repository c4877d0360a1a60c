// RUN: koine run %s --func alone --args [7]
// RUN: not koine run %s --func neighbour --args [7]
// RUN: koine opt %s --canonicalize
// Each invocation is a subgroup of its own, which folding may not assume.

!result = !core.struct<Result (sum: ui32, before: ui32, size: ui32, ballot: vector<4xui32>)>
core.module allows io_variables {
  core.global @size io<builtin = subgroup_size> : !core.ptr<in, ui32>
  core.func @alone(%x: ui32) -> !result {
    %two = core.constant 2 : ui32
    %sum = core.subgroup_add %two : ui32
    %before = core.subgroup_exclusive_mul %x : ui32
    %0 = core.address_of @size : !core.ptr<in, ui32>
    %size = core.load %0 : !core.ptr<in, ui32>
    %1 = core.subgroup_elect : () -> i1
    %ballot = core.subgroup_ballot %1 : (i1) -> vector<4xui32>
    %2 = core.construct %sum, %before, %size, %ballot : (ui32, ui32, ui32, vector<4xui32>) -> !result
    core.return %2 : !result
  }
  core.func @neighbour(%x: ui32) -> ui32 {
    %0 = core.subgroup_shuffle_xor %x, %x : ui32
    core.return %0 : ui32
  }
}
