// RUN: koine translate %s --to=metal

!words = !core.ptr<storage, !core.array<? x ui32>>
!all = !core.ptr<storage, !core.binding_array<? x !core.array<? x ui32>>>
core.module {
  core.global @all binding<0, 0> : !all
  core.global @lengths binding<0, 1> : !words
  core.func compute @measure(%which: ui32 {core.io = #core.io<builtin = local_invocation_index>}) workgroup_size(4, 1, 1) {
    %0 = core.address_of @all : !all
    %1 = core.access %0[%which] : (!all, ui32) -> !words
    %length = core.array_length %1 : (!words) -> ui32
    %2 = core.address_of @lengths : !words
    %room = core.array_length %2 : (!words) -> ui32
    %3 = core.rem %which, %room : ui32
    %4 = core.access %2[%3] : (!words, ui32) -> !core.ptr<storage, ui32>
    core.store %4, %length : !core.ptr<storage, ui32>
    core.return
  }
}
