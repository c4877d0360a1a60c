// RUN: koine translate %s --to=spv | koine translate

// Globals, functions, parameters, variables, phis and blocks keep their names through a binary.
// `%doubled` is an intermediate value and loses its name; `%arg1` is automatic and gets none.
spirv.module Logical GLSL450 requires #spirv.vce<v1.0, [Shader, Linkage], []> {
  spirv.SpecConstant @scale = 2.0 : f32
  spirv.GlobalVariable @total : !spirv.ptr<f32, Private>
  spirv.func @accumulate(%amount: f32, %arg1: f32) -> f32 "None" {
    %scratch = spirv.Variable : !spirv.ptr<f32, Function>
    %scratch$2 = spirv.Variable : !spirv.ptr<f32, Function>
    %doubled = spirv.FAdd %amount, %amount : f32
    spirv.Branch ^finish(%doubled : f32)
  ^finish(%chosen: f32):
    %0 = spirv.FMul %chosen, %arg1 : f32
    spirv.ReturnValue %0 : f32
  }
}
