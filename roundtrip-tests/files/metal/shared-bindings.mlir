// RUN: koine translate %s --to=metal
// Views of a buffer, of an argument buffer, and of a texture that has two types.

!floats = !core.ptr<storage, !core.array<? x f32>, read>
!word = !core.ptr<storage, ui32>
!flat = !core.texture<sampled, d2, f32>
!deep = !core.texture<sampled, d3, f32>
!whole = !core.texture<sampled, d2, ui32>
!all_flat = !core.ptr<handle, !core.binding_array<? x !flat>>
!all_deep = !core.ptr<handle, !core.binding_array<? x !deep>>
core.module {
  core.global @floats binding<0, 0> : !floats
  core.global @word binding<0, 0> : !word
  core.global @pictures binding<0, 1> : !all_flat
  core.global @volumes binding<0, 1> : !all_deep
  core.global @first binding<0, 1> : !core.ptr<handle, !whole>
  core.global @image binding<0, 2> : !core.ptr<handle, !flat>
  core.global @same_image binding<0, 2> : !core.ptr<handle, !flat>
  core.global @counts binding<0, 2> : !core.ptr<handle, !whole>
  core.func compute @main() workgroup_size(1, 1, 1) {
    %0 = core.address_of @floats : !floats
    %length = core.array_length %0 : (!floats) -> ui32
    %1 = core.address_of @pictures : !all_flat
    %2 = core.access %1[%length] : (!all_flat, ui32) -> !core.ptr<handle, !flat>
    %3 = core.load %2 : !core.ptr<handle, !flat>
    %4 = core.texture_num_levels %3 : (!flat) -> ui32
    %5 = core.address_of @volumes : !all_deep
    %6 = core.access %5[%4] : (!all_deep, ui32) -> !core.ptr<handle, !deep>
    %7 = core.load %6 : !core.ptr<handle, !deep>
    %8 = core.texture_num_levels %7 : (!deep) -> ui32
    %9 = core.address_of @first : !core.ptr<handle, !whole>
    %10 = core.load %9 : !core.ptr<handle, !whole>
    %11 = core.texture_num_levels %10 : (!whole) -> ui32
    %12 = core.address_of @image : !core.ptr<handle, !flat>
    %13 = core.address_of @same_image : !core.ptr<handle, !flat>
    %14 = core.load %13 : !core.ptr<handle, !flat>
    %15 = core.texture_num_levels %14 : (!flat) -> ui32
    %16 = core.address_of @counts : !core.ptr<handle, !whole>
    %17 = core.add %8, %11 : ui32
    %18 = core.add %17, %15 : ui32
    %19 = core.address_of @word : !word
    core.store %19, %18 : !word
    core.return
  }
}
