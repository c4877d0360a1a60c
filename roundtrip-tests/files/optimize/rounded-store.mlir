// RUN: koine opt %s -O --to=spv | koine translate

// Only a store may use the rounded value, so the load stays.
!block = !spirv.ptr<!spirv.struct<(f32 [0], f16 [4]), Block>, StorageBuffer>
spirv.module Logical GLSL450 requires #spirv.vce<v1.3, [Shader, Float16, StorageBuffer16BitAccess], []> {
  spirv.GlobalVariable @data bind(0, 0) : !block
  spirv.func @main() "None" {
    %zero = spirv.Constant 0 : i32
    %one = spirv.Constant 1 : i32
    %data = spirv.mlir.addressof @data : !block
    %wide = spirv.AccessChain %data[%zero] : !block, i32 -> !spirv.ptr<f32, StorageBuffer>
    %narrow = spirv.AccessChain %data[%one] : !block, i32 -> !spirv.ptr<f16, StorageBuffer>
    %exact = spirv.Load "StorageBuffer" %wide : f32
    %rounded = spirv.FConvert %exact {fp_rounding_mode = #spirv.fp_rounding_mode<RTZ>} : f32 to f16
    spirv.Store "StorageBuffer" %narrow, %rounded : f16
    %loaded = spirv.Load "StorageBuffer" %narrow : f16
    %twice = spirv.FAdd %loaded, %loaded : f16
    spirv.Store "StorageBuffer" %narrow, %twice : f16
    spirv.Return
  }
  spirv.EntryPoint "GLCompute" @main
  spirv.ExecutionMode @main "LocalSize", 1, 1, 1
}
