// A fragment shader: samples a texture, and discards the texels that are mostly clear.

!vec4 = vector<4xf32>
!Texture = !spirv.sampled_image<!spirv.image<f32, Dim2D, NoDepth, NonArrayed, SingleSampled, NeedSampler, Unknown>>

spirv.module Logical GLSL450 requires #spirv.vce<v1.0, [Shader], []> {
  spirv.GlobalVariable @albedo bind(0, 1) : !spirv.ptr<!Texture, UniformConstant>
  spirv.GlobalVariable @uv {location = 0 : i32} : !spirv.ptr<vector<2xf32>, Input>
  // Decorations are attributes. This one is GLSL's `mediump`.
  spirv.GlobalVariable @color {location = 0 : i32, relaxed_precision} : !spirv.ptr<!vec4, Output>

  spirv.func @main() "None" {
    %albedo = spirv.mlir.addressof @albedo : !spirv.ptr<!Texture, UniformConstant>
    %texture = spirv.Load "UniformConstant" %albedo : !Texture
    %input = spirv.mlir.addressof @uv : !spirv.ptr<vector<2xf32>, Input>
    %uv = spirv.Load "Input" %input : vector<2xf32>
    %texel = spirv.ImageSampleImplicitLod %texture, %uv : !Texture, vector<2xf32> -> !vec4

    %alpha = spirv.CompositeExtract %texel[3 : i32] : !vec4
    %half = spirv.Constant 0.5 : f32
    %is_clear = spirv.FOrdLessThan %alpha, %half : f32
    spirv.mlir.selection {
      spirv.BranchConditional %is_clear, ^discard, ^keep
    ^discard:
      spirv.Kill
    ^keep:
      spirv.mlir.merge
    }

    %output = spirv.mlir.addressof @color : !spirv.ptr<!vec4, Output>
    spirv.Store "Output" %output, %texel : !vec4
    spirv.Return
  }

  spirv.EntryPoint "Fragment" @main, @uv, @color
  spirv.ExecutionMode @main "OriginUpperLeft"
}
