// RUN: koine translate %s --to=metal
// Workgroup memory starts as zero, and barriers and atomics order what eight invocations do.

!tile = !core.ptr<workgroup, !core.array<8 x ui32>>
!sums = !core.ptr<storage, !core.array<? x ui32>>
!count = !core.ptr<workgroup, !core.atomic<ui32>>

core.module {
  core.global @tile : !tile
  core.global @count : !count
  core.global @sums binding<0, 1> : !sums
  core.func compute @main(%index: ui32 {core.io = #core.io<builtin = local_invocation_index>}) workgroup_size(4, 2, 1) {
    %0 = core.address_of @tile : !tile
    %1 = core.address_of @count : !count
    %2 = core.atomic_add %1, %index : (!count, ui32) -> ui32
    %3 = core.access %0[%index] : (!tile, ui32) -> !core.ptr<workgroup, ui32>
    %4 = core.constant 0 : ui32
    %old, %is_mine = core.atomic_compare_exchange %3, %4, %index : (!core.ptr<workgroup, ui32>, ui32, ui32) -> (ui32, i1)
    %total = core.workgroup_uniform_load %1 : (!count) -> ui32
    %5 = core.constant 7 : ui32
    %6 = core.sub %5, %index : ui32
    %7 = core.access %0[%6] : (!tile, ui32) -> !core.ptr<workgroup, ui32>
    %8 = core.load %7 : !core.ptr<workgroup, ui32>
    %9 = core.select %is_mine, %8, %old : (i1, ui32, ui32) -> ui32
    %10 = core.add %9, %total : ui32
    %11 = core.address_of @sums : !sums
    %12 = core.access %11[%index] : (!sums, ui32) -> !core.ptr<storage, ui32>
    core.store %12, %10 : !core.ptr<storage, ui32>
    core.return
  }
}
