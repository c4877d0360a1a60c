// RUN: koine opt %s --update-vce --mlir-print-local-scope
// MLIR needs a struct's body at each mention and a built-in as its number, and a shader must not become a kernel.
!Vertex = !spirv.struct<Vertex, (vector<4xf32> [BuiltIn="Position"])>
!image = !spirv.image<f32, Dim2D, NoDepth, NonArrayed, SingleSampled, NoSampler, Rgba8>
spirv.module Logical GLSL450 {
  spirv.GlobalVariable @edge : !spirv.ptr<!spirv.struct<(!Vertex, !Vertex)>, Output>
  spirv.func @size(%image: !image) -> vector<2xi32> "None" {
    %0 = spirv.ImageQuerySize %image : !image -> vector<2xi32>
    spirv.ReturnValue %0 : vector<2xi32>
  }
}
