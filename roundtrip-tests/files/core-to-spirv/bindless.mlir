// RUN: koine opt %s --convert-core-to-spirv
// RUN: koine translate %s --to=metal
// Arrays of resources that have no length, or too great a one for Metal's slots, and the draw index.
!color = !core.texture<sampled, d2, f32>
!both = !core.combined<!color>
!maps = !core.ptr<handle, !core.binding_array<32 x !both>>
!Mesh = !core.struct<Mesh (uv: vector<2xf32>)>
!meshes = !core.ptr<storage, !core.binding_array<? x !Mesh>, read>
core.module {
  core.global @maps binding<0, 0> : !maps
  core.global @meshes binding<0, 1> : !meshes
  core.func @uv(%index: ui32) -> vector<2xf32> {
    %0 = core.address_of @meshes : !meshes
    %1 = core.constant 0 : ui32
    %2 = core.access %0[%index, %1] : (!meshes, ui32, ui32) -> !core.ptr<storage, vector<2xf32>, read>
    %3 = core.load %2 : !core.ptr<storage, vector<2xf32>, read>
    core.return %3 : vector<2xf32>
  }
  core.func vertex @main(%index: ui32 {core.io = #core.io<builtin = draw_index>})
      -> (vector<4xf32> {core.io = #core.io<builtin = position>}) {
    %0 = core.address_of @maps : !maps
    %1 = core.access %0[%index] : (!maps, ui32) -> !core.ptr<handle, !both>
    %2 = core.load %1 : !core.ptr<handle, !both>
    %3 = core.texture_of %2 : (!both) -> !color
    %4 = core.sampler_of %2 : (!both) -> !core.sampler
    %5 = core.call @uv(%index) : (ui32) -> vector<2xf32>
    %6 = core.constant 0.0 : f32
    %7 = core.texture_sample_level %3, %4, %5, %6 : (!color, !core.sampler, vector<2xf32>, f32) -> vector<4xf32>
    core.return %7 : vector<4xf32>
  }
}
