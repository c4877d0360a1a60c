// RUN: koine opt %s -O --split-input-file
// Vulkan's defaults let floats be folded, but not those with a decoration, nor what is not finite.
spirv.module Logical GLSL450 requires #spirv.vce<v1.0, [Shader, Linkage], []> {
  spirv.func @f(%x: f32) -> vector<4xf32> "None" attributes {linkage_attributes = #spirv.linkage_attributes<linkage_name = "f", linkage_type = <Export>>} {
    %zero = spirv.Constant 0.0 : f32
    %one = spirv.Constant 1.0 : f32
    %three = spirv.Constant 3.0 : f32
    %third = spirv.FDiv %one, %three : f32
    %infinite = spirv.FDiv %one, %zero : f32
    %same = spirv.FAdd %zero, %x : f32
    %exact = spirv.FAdd %x, %zero {no_contraction} : f32
    %0 = spirv.CompositeConstruct %third, %infinite, %same, %exact : (f32, f32, f32, f32) -> vector<4xf32>
    spirv.ReturnValue %0 : vector<4xf32>
  }
}

// -----

spirv.module Logical GLSL450 requires #spirv.vce<v1.4, [Shader, RoundingModeRTZ], []> {
  spirv.GlobalVariable @in {location = 0 : i32} : !spirv.ptr<f32, Input>
  spirv.GlobalVariable @out {location = 0 : i32} : !spirv.ptr<vector<2xf32>, Output>
  spirv.func @main() "None" {
    %in = spirv.mlir.addressof @in : !spirv.ptr<f32, Input>
    %out = spirv.mlir.addressof @out : !spirv.ptr<vector<2xf32>, Output>
    %x = spirv.Load "Input" %in : f32
    %one = spirv.Constant 1.0 : f32
    %three = spirv.Constant 3.0 : f32
    %third = spirv.FDiv %one, %three : f32
    %same = spirv.FMul %x, %one : f32
    %0 = spirv.CompositeConstruct %third, %same : (f32, f32) -> vector<2xf32>
    spirv.Store "Output" %out, %0 : vector<2xf32>
    spirv.Return
  }
  spirv.EntryPoint "Vertex" @main, @in, @out
  spirv.ExecutionMode @main "RoundingModeRTZ", 32
}
