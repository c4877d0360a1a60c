// RUN: koine translate %s --to=metal
// RUN: koine translate %s --to=metal --flip-y --fast-math --metal-name=project=out
// A vertex with both kinds of distance and no subgroup, and a fragment that is shaded for each sample.

!two = !core.array<2 x f32>
!one = !core.array<1 x f32>
!Vertex = !core.struct<Vertex (
  position: vector<4xf32> #core.io<builtin = position, invariant = true>,
  fog: f32 #core.io<location = 1>,
  walls: !two #core.io<builtin = clip_distances>,
  horizon: !one #core.io<builtin = cull_distances>)>
!Fragment = !core.struct<Fragment (
  color: vector<3xf32> #core.io<location = 0, blend_source = 0>,
  weight: f16 #core.io<location = 0, blend_source = 1>,
  stencil: ui32 #core.io<builtin = frag_stencil>)>
core.module allows io_variables {
  core.global @lanes io<builtin = subgroup_size> : !core.ptr<in, ui32>
  core.func @total(%x: f32) -> f32 {
    %0 = core.subgroup_add %x : f32
    %1 = core.subgroup_exclusive_mul %x : f32
    %2 = core.add %0, %1 : f32
    core.subgroup_barrier
    core.return %2 : f32
  }
  core.func vertex @project(
      %place: vector<4xf32> {core.io = #core.io<location = 3>},
      %view: ui32 {core.io = #core.io<builtin = view_index>}) -> !Vertex {
    %0 = core.address_of @lanes : !core.ptr<in, ui32>
    %1 = core.load %0 : !core.ptr<in, ui32>
    %2 = core.add %1, %view : ui32
    %3 = core.convert %2 : ui32 to f32
    %4 = core.call @total(%3) : (f32) -> f32
    %fog = core.exp %4 : f32
    %5 = core.construct %fog, %3 : (f32, f32) -> !two
    %6 = core.construct %fog : (f32) -> !one
    %7 = core.construct %place, %fog, %5, %6 : (vector<4xf32>, f32, !two, !one) -> !Vertex
    core.return %7 : !Vertex
  }
  core.func fragment @shade(
      %at: vector<4xf32> {core.io = #core.io<builtin = position>},
      %covered: ui32 {core.io = #core.io<builtin = sample_mask>},
      %fog: f32 {core.io = #core.io<location = 1, sampling = sample>},
      %horizon: !one {core.io = #core.io<builtin = cull_distances>}) -> !Fragment attributes {early_fragment_tests} {
    %0 = core.extract %at[0] : vector<4xf32> -> f32
    %1 = core.extract %horizon[0] : !one -> f32
    %2 = core.construct %0, %1, %fog : (f32, f32, f32) -> vector<3xf32>
    %3 = core.convert %covered : ui32 to f16
    %4 = core.construct %2, %3, %covered : (vector<3xf32>, f16, ui32) -> !Fragment
    core.return %4 : !Fragment
  }
}
