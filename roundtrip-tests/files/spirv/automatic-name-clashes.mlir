// RUN: koine opt %s

// An automatic name gives way to a given one before it, and a given one after it gets a suffix.
spirv.module Logical GLSL450 {
  spirv.func @f(%gain: !spirv.ptr<f32, Function>) "None" {
    %0 = spirv.Load "Function" %gain : f32
    %gain_0 = spirv.FNegate %0 : f32
    %gain_00 = spirv.FNegate %0 : f32
    %gain_1 = spirv.FNegate %0 : f32
    %1 = spirv.Load "Function" %gain : f32
    %2 = spirv.Load "Function" %gain : f32
    %other_2 = spirv.FNegate %2 : f32
    spirv.Return
  }
}
