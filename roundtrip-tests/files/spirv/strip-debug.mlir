// RUN: koine translate %s --spirv-lines-as-locations --to=spv | koine translate
// RUN: koine translate %s --spirv-lines-as-locations --to=spv | koine translate --strip-debug --to=spv | koine translate

// Names, sources and lines go. The entry point's name and the decorations stay.
!Light = !spirv.struct<Light, (power: f32 [0]), Block>
spirv.module Logical GLSL450 requires #spirv.vce<v1.0, [Shader], []> {
  spirv.Source(source_language = GLSL, version = 460)
  spirv.GlobalVariable @light bind(0, 1) : !spirv.ptr<!Light, Uniform>
  spirv.func @shade() "None" {
    %scratch = spirv.Variable : !spirv.ptr<f32, Function>
    spirv.Return
  }
  spirv.EntryPoint "GLCompute" @shade
  spirv.ExecutionMode @shade "LocalSize", 1, 1, 1
}
