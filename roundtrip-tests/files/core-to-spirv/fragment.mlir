// RUN: koine opt %s --convert-core-to-spirv
// RUN: koine translate %s --to=metal
// Interpolation, an interlock, atomics on texels and lanes, a storage cube, and a multisampled attachment.
!counts = !core.texture<storage, d2_array, ui32, format = r32uint, access = read_write>
!cubes = !core.texture<storage, cube_array, f32, format = rgba16float, access = write>
!samples = !core.texture<multisampled_input_attachment, d2, f32>
!texel = !core.ptr<texel, ui32>
!totals = !core.ptr<storage, vector<3xui32>>
!color = !core.ptr<in, vector<4xf32>>
!xy = vector<2xsi32>
!f4 = vector<4xf32>
core.module allows vector_element_pointers|io_variables {
  core.global @counts binding<0, 0> : !core.ptr<handle, !counts>
  core.global @cubes binding<0, 1> : !core.ptr<handle, !cubes>
  core.global @samples binding<0, 2> {input_attachment = 0 : i32} : !core.ptr<handle, !samples>
  core.global @totals binding<0, 3> : !totals
  core.global @color io<location = 0, interpolation = linear, sampling = sample> : !color
  core.global @level io<location = 1, interpolation = flat> : !core.ptr<in, f32>
  core.global @weights io<builtin = barycentric_coord, interpolation = linear> : !core.ptr<in, vector<3xf32>>
  core.func fragment @main() -> (!f4 {core.io = #core.io<location = 0>}) attributes {interlocked} {
    %xy = core.constant dense<[3, 4]> : !xy
    %one = core.constant 1 : ui32
    %0 = core.address_of @counts : !core.ptr<handle, !counts>
    %1 = core.load %0 : !core.ptr<handle, !counts>
    %2 = core.texel_pointer %1, %xy, %one : (!counts, !xy, ui32) -> !texel
    %old = core.atomic_add %2, %one : (!texel, ui32) -> ui32
    %seen, %won = core.atomic_compare_exchange %2, %old, %one : (!texel, ui32, ui32) -> (ui32, i1)
    core.atomic_store %2, %seen : (!texel, ui32) -> ()
    %3 = core.address_of @totals : !totals
    %4 = core.access %3[%one] : (!totals, ui32) -> !core.ptr<storage, ui32>
    %5 = core.atomic_max %4, %old : (!core.ptr<storage, ui32>, ui32) -> ui32

    %6 = core.address_of @color : !color
    %7 = core.constant dense<0.25> : vector<2xf32>
    %plain = core.load %6 : !color
    %inside = core.interpolate_at_centroid %6 : (!color) -> !f4
    %second = core.interpolate_at_sample %6, %one : (!color, ui32) -> !f4
    %aside = core.interpolate_at_offset %6, %7 : (!color, vector<2xf32>) -> !f4
    %8 = core.address_of @level : !core.ptr<in, f32>
    %9 = core.interpolate_at_centroid %8 : (!core.ptr<in, f32>) -> f32
    %10 = core.address_of @weights : !core.ptr<in, vector<3xf32>>
    %11 = core.load %10 : !core.ptr<in, vector<3xf32>>
    %12 = core.construct %11, %9 : (vector<3xf32>, f32) -> !f4
    %13 = core.mix %plain, %inside, %second : !f4

    %14 = core.address_of @cubes : !core.ptr<handle, !cubes>
    %15 = core.load %14 : !core.ptr<handle, !cubes>
    %face = core.constant dense<[3, 4, 5]> : vector<3xsi32>
    core.texture_store %15, %face, %one, %13 : (!cubes, vector<3xsi32>, ui32, !f4) -> ()
    %16 = core.address_of @samples : !core.ptr<handle, !samples>
    %17 = core.load %16 : !core.ptr<handle, !samples>
    %18 = core.input_attachment_load %17, %one : (!samples, ui32) -> !f4
    %19 = core.mix %12, %18, %aside : !f4
    core.return %19 : !f4
  }
}
