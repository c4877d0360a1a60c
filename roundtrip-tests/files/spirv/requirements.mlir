// RUN: koine translate %s --allow-invalid --to=spv | koine translate
// RUN: not koine translate %s --to=spv
// RUN: koine opt %s --update-vce --strict --to=spv | koine translate

// The module lacks a capability for the derivative, and a capability and a version for the election.
spirv.module Logical GLSL450 requires #spirv.vce<v1.0, [Shader, Linkage], []> {
  spirv.func @slope(%height: f32) -> f32 "None" {
    %0 = spirv.DPdxFine %height : f32
    %1 = spirv.GroupNonUniformElect <Subgroup> : i1
    spirv.ReturnValue %0 : f32
  }
}
