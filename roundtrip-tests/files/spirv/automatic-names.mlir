// RUN: koine translate %s --to=spv | koine translate
// RUN: koine translate %s --to=spv | koine translate | koine translate --to=spv | koine translate --print-style=mlir

// Automatic names follow the source. None of them is an `OpName`, as MLIR's style shows.
!Light = !spirv.struct<Light, (tint: vector<4xf32> [0], f32 [16])>
!Scene = !spirv.struct<Scene, (lights: !spirv.array<2 x !Light, stride=32> [0]), Block>
!Frame = !spirv.struct<Frame, (time: f32 [0]), Block>
spirv.module Logical GLSL450 requires #spirv.vce<v1.0, [Shader, Linkage], []> {
  spirv.GlobalVariable @spirv_var_0 bind(0, 0) {op_name = ""} : !spirv.ptr<!Scene, Uniform>
  spirv.GlobalVariable @spirv_var_1 bind(0, 1) : !spirv.ptr<!Scene, Uniform>
  // Without `op_name`, this is a name like any other.
  spirv.GlobalVariable @Frame.block bind(0, 2) : !spirv.ptr<!Frame, Uniform>
  spirv.func @shade(%gain: !spirv.ptr<f32, Function>) "None" {
    %scene = spirv.mlir.addressof @spirv_var_0 : !spirv.ptr<!Scene, Uniform>
    %zero = spirv.Constant 0 : i32
    %one = spirv.Constant 1 : i32
    %0 = spirv.AccessChain %scene[%zero, %one, %zero] : !spirv.ptr<!Scene, Uniform>, i32, i32, i32 -> !spirv.ptr<vector<4xf32>, Uniform>
    %1 = spirv.AccessChain %0[%one] : !spirv.ptr<vector<4xf32>, Uniform>, i32 -> !spirv.ptr<f32, Uniform>
    %2 = spirv.Load "Uniform" %1 : f32
    %3 = spirv.AccessChain %scene[%zero, %one, %one] : !spirv.ptr<!Scene, Uniform>, i32, i32, i32 -> !spirv.ptr<f32, Uniform>
    %4 = spirv.Load "Function" %gain : f32
    %gain_9 = spirv.Load "Function" %gain {op_name = ""} : f32
    spirv.Return
  }
}
