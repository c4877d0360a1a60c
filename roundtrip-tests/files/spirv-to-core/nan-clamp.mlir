// RUN: koine opt %s --convert-spirv-to-core

// `NClamp` gives the lower bound for a NaN, which `core.clamp` does not promise in this module.
spirv.module Logical GLSL450 {
  spirv.func @bound(%x: f32, %low: f32, %high: f32) -> f32 "None" {
    %0 = spirv.GL.NClamp %x, %low, %high : f32
    spirv.ReturnValue %0 : f32
  }
}
