// RUN: koine translate %s --strict --to=spv | koine translate

spirv.module Logical GLSL450 requires #spirv.vce<v1.0, [Shader, Linkage], []> {
  // The loop comes back as a region, with its control. The selection that breaks out of it cannot be one.
  spirv.func @count(%limit: i32, %stop: i1) "None" {
    %zero = spirv.Constant 0 : i32
    spirv.mlir.loop control(Unroll) {
      spirv.Branch ^header(%zero : i32)
    ^header(%i: i32):
      %more = spirv.ULessThan %i, %limit : i32
      spirv.BranchConditional %more, ^body, ^done
    ^body:
      spirv.BranchConditional %stop, ^break, ^rest merge(^rest)
    ^break:
      spirv.Branch ^done
    ^rest:
      spirv.Branch ^continue
    ^continue:
      %one = spirv.Constant 1 : i32
      %next = spirv.IAdd %i, %one : i32
      spirv.Branch ^header(%next : i32)
    ^done:
      spirv.mlir.merge
    }
    spirv.Return
  }

  // This one fits a region, and comes back as one.
  spirv.func @choose(%first: i1, %a: f32, %b: f32) -> f32 "None" {
    spirv.BranchConditional %first, ^then, ^join(%b : f32) merge(^join)
  ^then:
    spirv.Branch ^join(%a : f32)
  ^join(%chosen: f32):
    spirv.ReturnValue %chosen : f32
  }
}
