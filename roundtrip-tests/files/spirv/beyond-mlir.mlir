// RUN: koine translate %s --to=spv | koine translate
// RUN: koine translate %s --to=spv | koine translate --strip-debug

// MLIR's syntax for these ops has no place for attributes. They take the generic form only where MLIR could read the rest.
spirv.module Logical GLSL450 requires #spirv.vce<v1.0, [Shader, Linkage], []> {
  spirv.Source(source_language = GLSL, version = 450)
  %size = spirv.Constant dense<[8, 1, 1]> : vector<3xi32> {built_in = "WorkgroupSize", sym_name = "size"}
  spirv.SpecConstant @gain spec_id(0) = 1.0 : f32 {relaxed_precision}
  spirv.func @first(%pair: vector<2xf32>) -> vector<2xf32> "None" {
    %zero = spirv.Constant dense<0.0> : vector<2xf32> {null}
    %0 = spirv.CompositeExtract %pair[0 : i32] {relaxed_precision} : vector<2xf32>
    %1 = spirv.CompositeInsert %0, %zero[1 : i32] {relaxed_precision} : f32 into vector<2xf32>
    spirv.ReturnValue %1 : vector<2xf32>
  }
}
