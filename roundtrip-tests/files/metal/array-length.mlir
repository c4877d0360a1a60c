// RUN: koine opt %s --msl-array-length
// RUN: koine translate %s --to=metal

!words = !core.ptr<storage, !core.array<? x ui32>>
!List = !core.struct<List (first: ui32, second: ui32, rest: !core.array<? x ui32>)>

core.module {
  core.global @plain binding<0, 0> : !words
  core.global @list binding<0, 1> : !core.ptr<storage, !List>
  core.func @count(%words: !words) -> ui32 {
    %0 = core.array_length %words : (!words) -> ui32
    core.return %0 : ui32
  }
  core.func compute @main() workgroup_size(1, 1, 1) {
    %0 = core.address_of @plain : !words
    %1 = core.address_of @list : !core.ptr<storage, !List>
    %2 = core.constant 2 : ui32
    %3 = core.access %1[%2] : (!core.ptr<storage, !List>, ui32) -> !words
    %4 = core.call @count(%3) : (!words) -> ui32
    %5 = core.access %0[%2] : (!words, ui32) -> !core.ptr<storage, ui32>
    core.store %5, %4 : !core.ptr<storage, ui32>
    %6 = core.array_length %0 : (!words) -> ui32
    %7 = core.access %3[%2] : (!words, ui32) -> !core.ptr<storage, ui32>
    core.store %7, %6 : !core.ptr<storage, ui32>
    core.return
  }
}
