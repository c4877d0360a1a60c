// RUN: koine translate %s --to=spv | koine translate

// What has the empty name is read with an automatic one. Any other is the user's, and takes its place.
!Block = !spirv.struct<Camera, (f32 [0]), Block, op_name = "">
spirv.module Logical GLSL450 requires #spirv.vce<v1.0, [Shader, Linkage], []> {
  spirv.GlobalVariable @camera {op_name = ""} : !spirv.ptr<!Block, PushConstant>
  spirv.GlobalVariable @spirv_var_0 {op_name = ""} : !spirv.ptr<f32, Private>
  spirv.func @scale(%gain: f32 {koine.decorations = {op_name = ""}}) -> f32 "None" attributes {op_name = ""} {
    %scratch = spirv.Variable {op_name = ""} : !spirv.ptr<f32, Function>
    %doubled = spirv.FAdd %gain, %gain {op_name = ""} : f32
    spirv.Branch ^finish(%doubled : f32)
  ^finish(%chosen: f32):
    spirv.mlir.decorate {op_name = ""}
    spirv.mlir.decorate %chosen : f32 {op_name = ""}
    spirv.ReturnValue %chosen : f32
  }
}
