// A fragment shader that grades an sRGB colour in linear light.
spirv.module Logical GLSL450 requires #spirv.vce<v1.0, [Shader], []> {
  spirv.GlobalVariable @texel {location = 0 : i32} : !spirv.ptr<vector<3xf32>, Input>
  spirv.GlobalVariable @pixel {location = 0 : i32} : !spirv.ptr<vector<3xf32>, Output>

  // Compresses bright colours, and keeps their hue.
  spirv.func @tone_map(%light: !color.rgb<linear>) -> !color.rgb<linear> "None" {
    %one = spirv.Constant 1.0 : f32
    %brightness = color.luminance %light
    %divisor = spirv.FAdd %brightness, %one : f32
    %compressed = color.map %light : !color.rgb<linear> {
    ^bb0(%channel: f32):
      %less = spirv.FDiv %channel, %divisor : f32
      color.yield %less
    }
    spirv.ReturnValue %compressed : !color.rgb<linear>
  }

  spirv.func @main() "None" {
    %in = spirv.mlir.addressof @texel : !spirv.ptr<vector<3xf32>, Input>
    %channels = spirv.Load "Input" %in : vector<3xf32>
    %encoded = color.from_vector %channels : !color.rgb<srgb>
    %light = color.convert %encoded : !color.rgb<srgb> to !color.rgb<linear>
    %exposed = color.scale %light by 4.0
    %dimmed = color.scale %exposed by 0.5
    %toned = spirv.FunctionCall @tone_map(%dimmed) : (!color.rgb<linear>) -> !color.rgb<linear>
    %display = color.convert %toned : !color.rgb<linear> to !color.rgb<srgb>
    %result = color.to_vector %display : !color.rgb<srgb>
    %out = spirv.mlir.addressof @pixel : !spirv.ptr<vector<3xf32>, Output>
    spirv.Store "Output" %out, %result : vector<3xf32>
    spirv.Return
  }
  spirv.EntryPoint "Fragment" @main, @texel, @pixel
  spirv.ExecutionMode @main "OriginUpperLeft"
}
