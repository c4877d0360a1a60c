// RUN: koine opt %s --convert-core-to-spirv
!vertex = !core.struct<Vertex (
  position: vector<4xf32> #core.io<builtin = position>,
  size: f32 #core.io<builtin = point_size>,
  clip: !core.array<2 x f32> #core.io<builtin = clip_distances>,
  cull: !core.array<1 x f32> #core.io<builtin = cull_distances>,
  layer: ui32 #core.io<builtin = layer>,
  viewport: ui32 #core.io<builtin = viewport_index>)>
!draw = !core.struct<Draw (
  first: ui32 #core.io<builtin = base_vertex>,
  draw: ui32 #core.io<builtin = draw_index>,
  view: ui32 #core.io<builtin = view_index>)>
!fragment = !core.struct<Fragment (
  layer: ui32 #core.io<builtin = layer>,
  primitive: ui32 #core.io<builtin = primitive_index>,
  weights: vector<3xf32> #core.io<builtin = barycentric_coord>,
  helper: i1 #core.io<builtin = helper_invocation>,
  sample: ui32 #core.io<builtin = sample_index>,
  mask: ui32 #core.io<builtin = sample_mask>,
  size: ui32 #core.io<builtin = subgroup_size>)>
core.module {
  core.func vertex @place(%draw: !draw) -> !vertex {
    %zero = core.constant zero : !vertex
    core.return %zero : !vertex
  }
  core.func fragment @paint(%all: !fragment) -> (ui32 {core.io = #core.io<builtin = frag_stencil>}) {
    %layer = core.extract %all[0] : !fragment -> ui32
    core.return %layer : ui32
  }
}
