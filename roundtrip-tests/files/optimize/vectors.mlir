// RUN: koine opt %s --canonicalize
spirv.module Logical GLSL450 {
  spirv.func @swizzles(%v: vector<4xf32>, %w: vector<3xf32>, %s: f32) -> !spirv.matrix<4 x vector<4xf32>> "None" {
    %null = spirv.Constant dense<0.0> : vector<4xf32> {null}
    %one = spirv.Constant 1.0 : f32
    %undefined = spirv.Undef : vector<4xf32>
    %x = spirv.CompositeExtract %w[0 : i32] : vector<3xf32>
    %y = spirv.CompositeExtract %w[1 : i32] : vector<3xf32>
    %z = spirv.CompositeExtract %w[2 : i32] : vector<3xf32>
    %with_constant = spirv.CompositeConstruct %x, %y, %z, %one : (f32, f32, f32, f32) -> vector<4xf32>
    %0 = spirv.CompositeInsert %x, %undefined[0 : i32] : f32 into vector<4xf32>
    %1 = spirv.CompositeInsert %y, %0[1 : i32] : f32 into vector<4xf32>
    %2 = spirv.CompositeInsert %z, %1[2 : i32] : f32 into vector<4xf32>
    %with_scalar = spirv.CompositeInsert %s, %2[3 : i32] : f32 into vector<4xf32>
    %3 = spirv.VectorShuffle [3 : i32, 2 : i32, 1 : i32, 0 : i32] %v, %v : vector<4xf32>, vector<4xf32> -> vector<4xf32>
    %same = spirv.VectorShuffle [3 : i32, 2 : i32, 1 : i32, 0 : i32] %3, %3 : vector<4xf32>, vector<4xf32> -> vector<4xf32>
    %with_null = spirv.VectorShuffle [4 : i32, 5 : i32, 6 : i32, 3 : i32] %null, %v : vector<4xf32>, vector<4xf32> -> vector<4xf32>
    %4 = spirv.CompositeConstruct %with_constant, %with_scalar, %same, %with_null
      : (vector<4xf32>, vector<4xf32>, vector<4xf32>, vector<4xf32>) -> !spirv.matrix<4 x vector<4xf32>>
    spirv.ReturnValue %4 : !spirv.matrix<4 x vector<4xf32>>
  }
}
