// RUN: koine opt %s --convert-core-to-spirv
!varyings = !core.struct<Varyings (
  position: vector<4xf32> #core.io<builtin = position, invariant = true>,
  material: ui32 #core.io<location = 0>,
  shade: f16 #core.io<location = 1, interpolation = linear, sampling = centroid>)>
!fragment = !core.struct<Fragment (depth: f32 #core.io<builtin = frag_depth>, mask: ui32 #core.io<builtin = sample_mask>)>
core.module {
  core.global @camera : !core.ptr<push_constant, !core.matrix<4x4xf32>>
  core.func vertex @place(%corner: vector<4xf32> {core.io = #core.io<location = 0>}, %instance: ui32 {core.io = #core.io<builtin = instance_index>}) -> !varyings {
    %camera = core.address_of @camera : !core.ptr<push_constant, !core.matrix<4x4xf32>>
    %matrix = core.load %camera : !core.ptr<push_constant, !core.matrix<4x4xf32>>
    %placed = core.matrix_multiply %matrix, %corner : (!core.matrix<4x4xf32>, vector<4xf32>) -> vector<4xf32>
    %shade = core.constant 0.5 : f16
    %all = core.construct %placed, %instance, %shade : (vector<4xf32>, ui32, f16) -> !varyings
    core.return %all : !varyings
  }
  core.func fragment @paint(%all: !varyings) -> !fragment {
    core.discard
    %depth = core.extract %all[0, 2] : !varyings -> f32
    %slope = core.dpdx %depth : f32
    %material = core.extract %all[1] : !varyings -> ui32
    %result = core.construct %slope, %material : (f32, ui32) -> !fragment
    core.return %result : !fragment
  }
}
