// RUN: koine opt %s --cse --canonicalize
// RUN: not koine run %s --func follow --args [0]
// RUN: not koine run %s --func follow --args [4294967300]
// RUN: koine run %s --func unfollowed --args [3]
// RUN: not koine opt %s --robustness
// A bad address is an error only where it is accessed, and volatile accesses are neither merged nor dropped.

!word = !core.ptr<device, ui32>
core.module {
  core.func @follow(%address: ui64) -> ui32 {
    %word = core.pointer_at %address align 8 {coherent} : !word
    %unused = core.volatile_load %word : !word
    %first = core.volatile_load %word : !word
    %second = core.volatile_load %word : !word
    %sum = core.add %first, %second : ui32
    core.volatile_store %word, %sum : !word
    core.return %sum : ui32
  }

  core.func @unfollowed(%address: ui64) -> ui64 {
    %word = core.pointer_at %address align 4 : !word
    core.return %address : ui64
  }
}
