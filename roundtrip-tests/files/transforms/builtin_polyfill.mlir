// RUN: koine opt %s --builtin-polyfill
// RUN: koine opt %s --builtin-polyfill=count-leading-zeros
core.module {
  core.func @zeros(%x: vector<2xsi32>, %wide: ui64) {
    %leading = core.count_leading_zeros %x : vector<2xsi32>
    %trailing = core.count_trailing_zeros %wide : ui64
    core.return
  }
  core.func @bits(%x: ui32, %y: ui32) {
    %field = core.extract_bits %x, %y, %y : ui32
    %overflows = core.add_overflow_flag %x, %y : (ui32, ui32) -> i1
    core.return
  }
  core.func @math(%x: f32, %low: f32, %high: f32) {
    %clamped = core.clamp %x, %low, %high : f32
    %smooth = core.smoothstep %low, %high, %x : f32
    %step = core.step %low, %x : f32
    %inverse = core.reciprocal %x {flush_denormals} : f32
    core.return
  }
  core.func @packing(%x: ui32, %pair: vector<2xf32>) {
    %dot = core.dot4_i8_packed %x, %x : (ui32, ui32) -> si32
    %packed = core.pack2x16_unorm %pair : (vector<2xf32>) -> ui32
    %halves = core.unpack2x16 %x : (ui32) -> vector<2xf16>
    core.return
  }
  core.func @resources(%t: !core.texture<sampled, d2, f32>, %s: !core.sampler, %uv: vector<2xf32>, %p: !core.ptr<workgroup, f32>) {
    %texel = core.texture_sample_base_clamp_to_edge %t, %s, %uv : (!core.texture<sampled, d2, f32>, !core.sampler, vector<2xf32>) -> vector<4xf32>
    %shared = core.workgroup_uniform_load %p : (!core.ptr<workgroup, f32>) -> f32
    core.return
  }
}
