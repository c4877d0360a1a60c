// A vertex shader: multiplies each position by the camera's matrix.

!vec4 = vector<4xf32>
!mat4 = !spirv.matrix<4 x !vec4>
!Camera = !spirv.struct<Camera, (view_projection: !mat4 [0, ColMajor, MatrixStride=16]), Block>

spirv.module Logical GLSL450 requires #spirv.vce<v1.0, [Shader], []> {
  spirv.GlobalVariable @camera bind(0, 0) : !spirv.ptr<!Camera, Uniform>
  spirv.GlobalVariable @position {location = 0 : i32} : !spirv.ptr<vector<3xf32>, Input>
  spirv.GlobalVariable @clip_position built_in("Position") : !spirv.ptr<!vec4, Output>

  spirv.func @main() "None" {
    %camera = spirv.mlir.addressof @camera : !spirv.ptr<!Camera, Uniform>
    %first = spirv.Constant 0 : i32
    %member = spirv.AccessChain %camera[%first] : !spirv.ptr<!Camera, Uniform>, i32 -> !spirv.ptr<!mat4, Uniform>
    %matrix = spirv.Load "Uniform" %member : !mat4

    %input = spirv.mlir.addressof @position : !spirv.ptr<vector<3xf32>, Input>
    %xyz = spirv.Load "Input" %input : vector<3xf32>
    %w = spirv.Constant 1.0 : f32
    %point = spirv.CompositeConstruct %xyz, %w : (vector<3xf32>, f32) -> !vec4

    %projected = spirv.MatrixTimesVector %matrix, %point : !mat4, !vec4 -> !vec4
    %output = spirv.mlir.addressof @clip_position : !spirv.ptr<!vec4, Output>
    spirv.Store "Output" %output, %projected : !vec4
    spirv.Return
  }

  spirv.EntryPoint "Vertex" @main, @position, @clip_position
}
