// RUN: koine translate %s --override wide=70000 --override count=300

// Towards zero, 70000 is the greatest `f16` and not infinity. Saturated, 300 is 255 and not 44.
spirv.module Logical GLSL450 {
  spirv.SpecConstant @wide spec_id(0) = 1.0 : f32
  spirv.SpecConstant @count spec_id(1) = 1 : i32
  spirv.SpecConstantOp @half FConvert(@wide) : f16
  spirv.SpecConstantOp @byte UConvert(@count) {saturated_conversion} : i8
  spirv.func @narrow() -> f16 "None" {
    %0 = spirv.mlir.referenceof @wide : f32
    %1 = spirv.SpecConstantOperation wraps "spirv.FConvert"(%0) : (f32) -> f16
    spirv.ReturnValue %1 : f16
  }
  spirv.func @main() "None" {
    spirv.Return
  }
  spirv.EntryPoint "GLCompute" @main
  spirv.ExecutionMode @main "LocalSize", 1, 1, 1
  spirv.ExecutionMode @main "RoundingModeRTZ", 16
}
