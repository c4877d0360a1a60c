// RUN: koine opt %s

!Light = !core.struct<Light (color: vector<3xf32>, range: f32, cone: !core.matrix<4x3xf32> at 32), size = 128, align = 32>
!Lights = !core.struct<Lights (count: !core.atomic<ui32>, all: !core.array<? x !Light>), block>
!Varyings = !core.struct<"Vertex Out" (
  position: vector<4xf32> #core.io<builtin = position, invariant = true>,
  clip: !core.array<2 x f32> #core.io<builtin = clip_distances>,
  "u v": vector<2xf16> #core.io<location = 1, component = 2, interpolation = linear, sampling = centroid>)>
!Pair = !core.struct<Pair (first: ui8, second: !core.array<2 x vector<2xf32>, stride = 16>)>

core.module allows int8|io_variables {
  core.override @width id(0) : ui32 = 8 : ui32
  core.override @verbose id(7) : i1
  core.override @cells : ui32 initializer {
    %width = core.override_value @width : ui32
    %0 = core.mul %width, %width : ui32
    core.yield %0 : ui32
  }
  core.global @lights binding<0, 1> {coherent} : !core.ptr<storage, !Lights>
  core.global @frozen binding<0, 2> : !core.ptr<storage, !core.array<4 x si64>, read>
  core.global @camera binding<0, 3> : !core.ptr<uniform, !core.matrix<4x4xf32>>
  core.global @push : !core.ptr<push_constant, f64>
  core.global @tile {uninitialized} : !core.ptr<workgroup, !core.array<@cells x f32>>
  core.global @seed : !core.ptr<private, vector<2xui16>> = dense<[1, 2]> : vector<2xui16>
  core.global @pair : !core.ptr<private, !Pair> = [3 : ui8, #core.zero]
  core.global @tint io<location = 0> : !core.ptr<out, vector<4xf32>>
  core.global @atlas binding<1, 0> : !core.ptr<handle, !core.binding_array<4 x !core.combined<!core.texture<sampled, d2, f32>>>>
  core.global @shadow binding<1, 1> : !core.ptr<handle, !core.comparison_sampler>
  core.global @image binding<1, 2> : !core.ptr<handle, !core.texture<storage, d3, ui32, format = r32uint, access = write>>
  core.global @albedo binding<1, 3> {input_attachment = 2 : i32} : !core.ptr<handle, !core.texture<input_attachment, d2, f32>>

  core.func vertex @place(%index: ui32 {core.io = #core.io<builtin = vertex_index>}) -> !Varyings {
    %0 = core.constant zero : !Varyings
    core.return %0 : !Varyings
  }
  core.func fragment @shade(%in: !Varyings) -> (f32 {core.io = #core.io<builtin = frag_depth>})
      attributes {depth_mode = #core.depth_mode<less>} {
    core.discard
    %0 = core.call @half() : () -> f32
    core.return %0 : f32
  }
  core.func compute @clear() workgroup_size(@width, 2, 1) {
    %tile = core.address_of @tile : !core.ptr<workgroup, !core.array<@cells x f32>>
    core.return
  }
  core.func @half() -> f32 {
    %0 = core.constant 0.5 : f32
    core.return %0 : f32
  }
}
