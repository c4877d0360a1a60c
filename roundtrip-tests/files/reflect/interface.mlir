// RUN: koine reflect %s

!PerVertex = !spirv.struct<gl_PerVertex, (
  gl_Position: vector<4xf32> [BuiltIn="Position"],
  gl_ClipDistance: !spirv.array<2 x f32> [BuiltIn="ClipDistance"]
), Block>
// `precise` follows three columns, and takes two locations.
!Surface = !spirv.struct<Surface, (
  basis: !spirv.matrix<3 x vector<3xf32>>,
  precise: vector<4xf64>,
  id: si32
), Block>

spirv.module Logical GLSL450 {
  spirv.GlobalVariable @index built_in("VertexIndex") : !spirv.ptr<i32, Input>
  spirv.GlobalVariable @uv {location = 1 : i32, component = 2 : i32} : !spirv.ptr<vector<2xf32>, Input>
  spirv.GlobalVariable @out : !spirv.ptr<!PerVertex, Output>
  spirv.GlobalVariable @surface {location = 4 : i32} : !spirv.ptr<!Surface, Output>
  spirv.GlobalVariable @blend {location = 0 : i32, index = 1 : i32} : !spirv.ptr<vector<4xf32>, Output>
  spirv.GlobalVariable @hit : !spirv.ptr<vector<3xf32>, IncomingRayPayloadKHR>
  spirv.func @vertex() "None" {
    spirv.Return
  }
  spirv.func @fragment() "None" {
    spirv.Return
  }
  spirv.func @miss() "None" {
    spirv.Return
  }
  spirv.EntryPoint "Vertex" @vertex, @index, @uv, @out, @surface
  spirv.EntryPoint "Fragment" @fragment, @blend
  spirv.EntryPoint "MissKHR" @miss, @hit
}
