// RUN: koine translate %s --to=metal
// A vector at an address that is aligned only for its lanes, volatile accesses, and a member in an array's padding.

!Tail = !core.struct<Tail (list: !core.array<3 x ui32, stride = 16>, after: ui32 at 36, next: ui64 at 48)>
!tail = !core.ptr<storage, !Tail>
!word = !core.ptr<storage, ui32>
!four = !core.ptr<device, vector<4xui32>>
core.module {
  core.global @tail binding<0, 0> : !tail
  core.func compute @main() workgroup_size(1, 1, 1) {
    %0 = core.address_of @tail : !tail
    %1 = core.constant 1 : ui32
    %2 = core.constant 2 : ui32
    %3 = core.access %0[%1] : (!tail, ui32) -> !word
    %4 = core.access %0[%2] : (!tail, ui32) -> !core.ptr<storage, ui64>
    %5 = core.load %4 : !core.ptr<storage, ui64>
    %6 = core.pointer_at %5 align 4 {coherent} : !four
    %7 = core.volatile_load %3 : !word
    %8 = core.volatile_load %3 : !word
    %9 = core.volatile_load %3 : !word
    %10 = core.sub %8, %9 : ui32
    core.store_element %6[%1], %10 : !four, ui32
    core.volatile_store %3, %1 : !word
    core.return
  }
}
