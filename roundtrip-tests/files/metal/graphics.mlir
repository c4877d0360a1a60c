// RUN: koine translate %s --to=metal

!Camera = !core.struct<Camera (view: !core.matrix<4x4xf32>, normals: !core.matrix<3x3xf32>, eye: vector<3xf32>, gain: f32)>
!Varyings = !core.struct<Varyings (
  position: vector<4xf32> #core.io<builtin = position, invariant = true>,
  clip: !core.array<2 x f32> #core.io<builtin = clip_distances>,
  uv: vector<2xf32> #core.io<location = 0, interpolation = linear, sampling = centroid>,
  material: ui32 #core.io<location = 0, component = 2>)>
!Targets = !core.struct<Targets (
  color: vector<4xf32> #core.io<location = 0, blend_source = 0>,
  weight: vector<4xf32> #core.io<location = 0, blend_source = 1>,
  rough: f32 #core.io<location = 1, component = 1>,
  depth: f32 #core.io<builtin = frag_depth>)>
!flat = !core.texture<sampled, d2, f32>
!atlas = !core.ptr<handle, !core.binding_array<4 x !core.combined<!flat>>>
!attachment = !core.texture<input_attachment, d2, f32>

core.module {
  core.global @camera binding<0, 0> : !core.ptr<uniform, !Camera>
  core.global @atlas binding<1, 0> : !atlas
  core.global @under binding<1, 1> {input_attachment = 0 : i32} : !core.ptr<handle, !attachment>

  core.func vertex @place(
      %corner: vector<3xf32> {core.io = #core.io<location = 0>},
      %scale: f32 {core.io = #core.io<location = 0, component = 3>},
      %instance: ui32 {core.io = #core.io<builtin = instance_index>}) -> !Varyings {
    %0 = core.address_of @camera : !core.ptr<uniform, !Camera>
    %1 = core.load %0 : !core.ptr<uniform, !Camera>
    %2 = core.extract %1[0] : !Camera -> !core.matrix<4x4xf32>
    %3 = core.construct %corner, %scale : (vector<3xf32>, f32) -> vector<4xf32>
    %position = core.matrix_multiply %2, %3 : (!core.matrix<4x4xf32>, vector<4xf32>) -> vector<4xf32>
    %4 = core.constant [1.0 : f32, -0.5 : f32] : !core.array<2 x f32>
    %5 = core.swizzle %corner[0, 1] : vector<3xf32> -> vector<2xf32>
    %6 = core.construct %position, %4, %5, %instance : (vector<4xf32>, !core.array<2 x f32>, vector<2xf32>, ui32) -> !Varyings
    core.return %6 : !Varyings
  }

  core.func @albedo(%material: ui32, %uv: vector<2xf32>) -> vector<4xf32> {
    %0 = core.address_of @atlas : !atlas
    %1 = core.access %0[%material] : (!atlas, ui32) -> !core.ptr<handle, !core.combined<!flat>>
    %2 = core.load %1 : !core.ptr<handle, !core.combined<!flat>>
    %3 = core.texture_of %2 : (!core.combined<!flat>) -> !flat
    %4 = core.sampler_of %2 : (!core.combined<!flat>) -> !core.sampler
    %5 = core.texture_sample %3, %4, %uv : (!flat, !core.sampler, vector<2xf32>) -> vector<4xf32>
    core.return %5 : vector<4xf32>
  }

  core.func fragment @shade(
      %from: !Varyings,
      %is_helper: i1 {core.io = #core.io<builtin = helper_invocation>},
      %place: vector<2xf32> {core.io = #core.io<builtin = sample_position>}) -> !Targets
      attributes {depth_mode = #core.depth_mode<less>} {
    core.if %is_helper {
      core.discard
      core.exit_if
    }
    %0 = core.extract %from[3] : !Varyings -> ui32
    %1 = core.extract %from[2] : !Varyings -> vector<2xf32>
    %color = core.call @albedo(%0, %1) : (ui32, vector<2xf32>) -> vector<4xf32>
    %2 = core.address_of @under : !core.ptr<handle, !attachment>
    %3 = core.load %2 : !core.ptr<handle, !attachment>
    %4 = core.input_attachment_load %3 : (!attachment) -> vector<4xf32>
    %5 = core.extract %place[0] : vector<2xf32> -> f32
    %6 = core.construct %color, %4, %5, %5 : (vector<4xf32>, vector<4xf32>, f32, f32) -> !Targets
    core.return %6 : !Targets
  }
}
