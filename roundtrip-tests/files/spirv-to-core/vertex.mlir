// RUN: koine opt %s --convert-spirv-to-core
//
// A matrix and a block fall into parts, which can still be indexed. What gl_PerVertex has and nothing writes is left out.

!gl_PerVertex = !spirv.struct<gl_PerVertex, (
  gl_Position: vector<4xf32> [BuiltIn=0, Invariant],
  gl_PointSize: f32 [BuiltIn=1],
  gl_ClipDistance: !spirv.array<2 x f32> [BuiltIn=3],
  gl_CullDistance: !spirv.array<1 x f32> [BuiltIn=4]
), Block>
!Varyings = !spirv.struct<Varyings, (
  uv: vector<2xf32> [Location=0],
  ids: !spirv.array<2 x si32> [Flat, Location=1],
  depth: f32 [NoPerspective, Location=5, Component=1]
), Block>
module {
  spirv.module Logical GLSL450 requires #spirv.vce<v1.3, [Shader, ClipDistance], []> {
    spirv.GlobalVariable @spirv_var_0 {op_name = ""} : !spirv.ptr<!gl_PerVertex, Output>
    spirv.GlobalVariable @model {location = 0 : i32} : !spirv.ptr<!spirv.matrix<2 x vector<2xf32>>, Input>
    spirv.GlobalVariable @pick {location = 2 : i32} : !spirv.ptr<si32, Input>
    spirv.GlobalVariable @v : !spirv.ptr<!Varyings, Output>
    spirv.GlobalVariable @gl_VertexIndex built_in("VertexIndex") : !spirv.ptr<si32, Input>
    spirv.GlobalVariable @neverWritten {location = 7 : i32} : !spirv.ptr<vector<3xf32>, Output>
    spirv.func @main() "None" {
      %pick_addr = spirv.mlir.addressof @pick : !spirv.ptr<si32, Input>
      %0 = spirv.Load "Input" %pick_addr : si32
      %model_addr = spirv.mlir.addressof @model : !spirv.ptr<!spirv.matrix<2 x vector<2xf32>>, Input>
      %1 = spirv.AccessChain %model_addr[%0] : !spirv.ptr<!spirv.matrix<2 x vector<2xf32>>, Input>, si32 -> !spirv.ptr<vector<2xf32>, Input>
      %2 = spirv.Load "Input" %1 : vector<2xf32>
      %cst1_si32 = spirv.Constant 1 : si32
      %cst1_i32 = spirv.Constant 1 : i32
      %3 = spirv.AccessChain %model_addr[%cst1_si32, %cst1_i32] : !spirv.ptr<!spirv.matrix<2 x vector<2xf32>>, Input>, si32, i32 -> !spirv.ptr<f32, Input>
      %4 = spirv.Load "Input" %3 : f32
      %5 = spirv.CompositeExtract %2[0 : i32] : vector<2xf32>
      %6 = spirv.CompositeExtract %2[1 : i32] : vector<2xf32>
      %cst_f32 = spirv.Constant 1.000000e+00 : f32
      %7 = spirv.CompositeConstruct %5, %6, %4, %cst_f32 : (f32, f32, f32, f32) -> vector<4xf32>
      %spirv_var_0_addr = spirv.mlir.addressof @spirv_var_0 : !spirv.ptr<!gl_PerVertex, Output>
      %cst0_si32 = spirv.Constant 0 : si32
      %8 = spirv.AccessChain %spirv_var_0_addr[%cst0_si32] : !spirv.ptr<!gl_PerVertex, Output>, si32 -> !spirv.ptr<vector<4xf32>, Output>
      spirv.Store "Output" %8, %7 : vector<4xf32>
      %cst2_si32 = spirv.Constant 2 : si32
      %9 = spirv.AccessChain %spirv_var_0_addr[%cst2_si32, %cst1_si32] : !spirv.ptr<!gl_PerVertex, Output>, si32, si32 -> !spirv.ptr<f32, Output>
      %cst_f32_0 = spirv.Constant 5.000000e-01 : f32
      spirv.Store "Output" %9, %cst_f32_0 : f32
      %10 = spirv.Load "Input" %pick_addr : si32
      %gl_VertexIndex_addr = spirv.mlir.addressof @gl_VertexIndex : !spirv.ptr<si32, Input>
      %11 = spirv.Load "Input" %gl_VertexIndex_addr : si32
      %v_addr = spirv.mlir.addressof @v : !spirv.ptr<!Varyings, Output>
      %12 = spirv.AccessChain %v_addr[%cst1_si32, %10] : !spirv.ptr<!Varyings, Output>, si32, si32 -> !spirv.ptr<si32, Output>
      spirv.Store "Output" %12, %11 : si32
      spirv.Return
    }
    spirv.EntryPoint "Vertex" @main, @spirv_var_0, @model, @pick, @v, @gl_VertexIndex, @neverWritten
  }
}
