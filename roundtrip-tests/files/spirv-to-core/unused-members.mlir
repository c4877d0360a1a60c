// RUN: koine opt %s --convert-spirv-to-core

// Core lacks the first member, which nothing reads. The second is still at location 1.
!Block = !spirv.struct<Block, (face: vector<4xf32> [PerPrimitiveEXT], shade: f32), Block>
spirv.module Logical GLSL450 {
  spirv.GlobalVariable @in {location = 0 : i32} : !spirv.ptr<!Block, Input>
  spirv.func @main() "None" {
    %0 = spirv.mlir.addressof @in : !spirv.ptr<!Block, Input>
    %1 = spirv.Constant 1 : i32
    %2 = spirv.AccessChain %0[%1] : !spirv.ptr<!Block, Input>, i32 -> !spirv.ptr<f32, Input>
    %3 = spirv.Load "Input" %2 : f32
    spirv.Return
  }
  spirv.EntryPoint "Fragment" @main, @in
}
