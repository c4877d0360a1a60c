// RUN: not koine translate %s --to=metal
// RUN: not koine translate %s --to=metal --freeze-sizes
// RUN: koine translate %s --to=metal --override count=2

// The default is no size, but the host always sets it.
!scratch = !spirv.ptr<!spirv.array<@count x i32>, Function>
spirv.module Logical GLSL450 requires #spirv.vce<v1.3, [Shader], []> {
  spirv.SpecConstant @count spec_id(4) = 0 : i32
  spirv.func @main() "None" {
    %scratch = spirv.Variable : !scratch
    %one = spirv.Constant 1 : i32
    %last = spirv.AccessChain %scratch[%one] : !scratch, i32 -> !spirv.ptr<i32, Function>
    spirv.Store "Function" %last, %one : i32
    spirv.Return
  }
  spirv.EntryPoint "GLCompute" @main
  spirv.ExecutionMode @main "LocalSize", 1, 1, 1
}
