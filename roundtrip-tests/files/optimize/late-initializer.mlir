// RUN: koine opt %s --mem2reg

// In a binary the variable is set once, so `@f` counts its trips. It must not become `%one`.
spirv.module Logical GLSL450 requires #spirv.vce<v1.3, [Shader, Linkage], []> {
  spirv.func @f(%n: i32) -> i32 "None" attributes {linkage_attributes=#spirv.linkage_attributes<linkage_name="f", linkage_type=<Export>>} {
    %zero = spirv.Constant 0 : i32
    %one = spirv.Constant 1 : i32
    %r = spirv.mlir.loop -> i32 {
      spirv.Branch ^header(%zero : i32)
    ^header(%i: i32):
      %v = spirv.Variable init(%zero) : !spirv.ptr<i32, Function>
      %old = spirv.Load "Function" %v : i32
      %new = spirv.IAdd %old, %one : i32
      spirv.Store "Function" %v, %new : i32
      %more = spirv.ULessThan %i, %n : i32
      spirv.BranchConditional %more, ^continue, ^merge
    ^continue:
      %next = spirv.IAdd %i, %one : i32
      spirv.Branch ^header(%next : i32)
    ^merge:
      spirv.mlir.merge %new : i32
    }
    spirv.ReturnValue %r : i32
  }
}
