// RUN: not koine translate %s --split-input-file --through=spv

// A NUL would end the string early.
spirv.module Logical GLSL450 requires #spirv.vce<v1.0, [Shader, Linkage], []> {
  spirv.SourceExtension(extension = "before\00after")
}

// -----

// A misspelt decoration would be lost.
spirv.module Logical GLSL450 requires #spirv.vce<v1.0, [Shader, Linkage], []> {
  spirv.GlobalVariable @color {locaton = 0 : i32} : !spirv.ptr<f32, Output>
}
