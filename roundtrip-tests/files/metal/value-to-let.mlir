// RUN: koine opt %s --value-to-let
// RUN: koine translate %s --to=metal
// Loads that a call would overtake, calls as arguments and beside `&&`, and an index that is read before it changes.

!word = !core.ptr<storage, ui32>
!words = !core.ptr<storage, !core.array<4 x ui32>>

core.module {
  core.global @words binding<0, 1> : !words
  core.func @bump(%counter: !word) -> ui32 {
    %0 = core.load %counter : !word
    %1 = core.constant 1 : ui32
    %2 = core.add %0, %1 : ui32
    core.store %counter, %2 : !word
    core.return %2 : ui32
  }
  core.func compute @main() workgroup_size(1, 1, 1) {
    %0 = core.address_of @words : !words
    %1 = core.constant 0 : ui32
    %2 = core.access %0[%1] : (!words, ui32) -> !word
    core.store %2, %1 : !word
    %3 = core.load %2 : !word
    %4 = core.call @bump(%2) : (!word) -> ui32
    %5 = core.load %2 : !word
    %6 = core.access %0[%5] : (!words, ui32) -> !word
    %7 = core.call @bump(%2) : (!word) -> ui32
    %8 = core.sub %7, %4 : ui32
    %9 = core.sub %3, %8 : ui32
    core.store %6, %9 : !word
    %10 = core.constant false
    %11 = core.call @bump(%2) : (!word) -> ui32
    %12 = core.ne %11, %1 : (ui32, ui32) -> i1
    %13 = core.let %10 : i1
    %14 = core.and %13, %12 : i1
    %15 = core.load %2 : !word
    %16 = core.access %0[%15] : (!words, ui32) -> !word
    %17 = core.convert %14 : i1 to ui32
    %18 = core.mul %17, %17 : ui32
    core.store %16, %17 : !word
    core.return
  }
}
