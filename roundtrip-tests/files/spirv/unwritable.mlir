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

// -----

// So would one with a prefix.
spirv.module Logical GLSL450 requires #spirv.vce<v1.0, [Shader, Linkage], []> {
  spirv.GlobalVariable @color {spirv.flat} : !spirv.ptr<f32, Input>
}

// -----

func.func private @beside()
spirv.module Logical GLSL450 requires #spirv.vce<v1.0, [Shader, Linkage], []> {
}

// -----

spirv.module Logical GLSL450 requires #spirv.vce<v1.0, [Shader, Linkage], []> attributes {note = "lost"} {
}

// -----

// The attribute is one of an entry point, and not of its function.
spirv.module Logical GLSL450 requires #spirv.vce<v1.0, [Shader, Linkage], []> {
  spirv.func @main() "None" attributes {entry_name = "run"} {
    spirv.Return
  }
}

// -----

spirv.module Logical GLSL450 requires #spirv.vce<v1.0, [Shader, Linkage], []> {
  spirv.func @main(%x: f32 {my.unit = "metres"}) "None" {
    spirv.Return
  }
}

// -----

spirv.module Logical GLSL450 requires #spirv.vce<v1.0, [Shader, Linkage], []> {
  spirv.GlobalVariable @color : !spirv.ptr<f32, Input>
  spirv.func @main() "None" {
    %unused = spirv.mlir.addressof @color {flat} : !spirv.ptr<f32, Input>
    spirv.Return
  }
}

// -----

spirv.module Logical GLSL450 requires #spirv.vce<v1.0, [Shader, Linkage], []> {
  spirv.func @main(%arg0: f32) -> f32 "None" attributes {omitted_parameters = 1 : i32} {
    spirv.ReturnValue %arg0 : f32
  }
}
