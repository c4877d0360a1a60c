// RUN: koine opt %s --zero-workgroup-memory
!counts = !core.ptr<workgroup, !core.array<@double x !core.atomic<ui32>>>
!count = !core.ptr<workgroup, !core.atomic<ui32>>
core.module {
  core.override @size id(0) : ui32 = 3 : ui32
  core.override @double : ui32 initializer {
    %size = core.override_value @size : ui32
    %double = core.add %size, %size : ui32
    core.yield %double : ui32
  }
  core.global @counts : !counts
  core.global @start : !core.ptr<workgroup, ui32>
  core.global @total binding<0, 0> : !core.ptr<storage, ui32>
  core.func compute @main() workgroup_size(@size, 2, 1) {
    %counts = core.address_of @counts : !counts
    %five = core.constant 5 : ui32
    %count = core.access %counts[%five] : (!counts, ui32) -> !count
    %before = core.atomic_add %count, %five : (!count, ui32) -> ui32
    core.workgroup_barrier
    %start = core.address_of @start : !core.ptr<workgroup, ui32>
    %first = core.load %start : !core.ptr<workgroup, ui32>
    %counted = core.atomic_load %count : (!count) -> ui32
    %sum = core.add %first, %counted : ui32
    %total = core.address_of @total : !core.ptr<storage, ui32>
    %old = core.atomic_add %total, %sum : (!core.ptr<storage, ui32>, ui32) -> ui32
    core.return
  }
}
