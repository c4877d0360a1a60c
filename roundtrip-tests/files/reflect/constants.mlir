// RUN: koine reflect %s
// RUN: koine reflect %s --override width=64

spirv.module Logical GLSL450 {
  spirv.SpecConstant @width spec_id(0) = 32 : i32
  spirv.SpecConstant @bias spec_id(1) = -3 : si16
  spirv.SpecConstant @scale spec_id(2) = 1.5 : f16
  spirv.SpecConstant @is_fast spec_id(3) = true
  spirv.func @mesh() "None" {
    spirv.Return
  }
  spirv.EntryPoint "MeshEXT" @mesh
  spirv.ExecutionModeId @mesh "LocalSizeId", @width, @width, @width
}
