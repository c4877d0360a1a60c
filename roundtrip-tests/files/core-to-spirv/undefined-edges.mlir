// RUN: koine opt %s --convert-core-to-spirv
// RUN: koine translate %s --to=metal
// Nothing is guarded, and each builtin is the target's own.
core.module allows undefined_edges {
  core.func @integers(%a: si32, %b: si32, %x: f32, %n: ui32) -> si32 {
    %0 = core.div %a, %b : si32
    %1 = core.shr %0, %b : si32
    %2 = core.convert %x : f32 to si32
    %3 = core.extract_bits %2, %n, %n : (si32, ui32, ui32) -> si32
    %4 = core.clamp %1, %3, %b : si32
    core.return %4 : si32
  }
  core.func @floats(%x: vector<4xf32>, %low: vector<4xf32>, %high: vector<4xf32>) -> ui32 {
    %0 = core.clamp %x, %low, %high : vector<4xf32>
    %1 = core.smoothstep %low, %high, %0 : vector<4xf32>
    %2 = core.step %low, %1 : vector<4xf32>
    %3 = core.pack4x8_unorm %2 : (vector<4xf32>) -> ui32
    core.return %3 : ui32
  }
}
