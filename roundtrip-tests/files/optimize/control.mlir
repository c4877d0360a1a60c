// RUN: koine opt %s -O
// RUN: koine opt %s --inline
// A function that may discard stays a call in a continue construct. Without -O, so does one that returns early.
spirv.module Logical GLSL450 requires #spirv.vce<v1.0, [Shader], []> {
  spirv.GlobalVariable @in {location = 0 : i32} : !spirv.ptr<f32, Input>
  spirv.GlobalVariable @out {location = 0 : i32} : !spirv.ptr<f32, Output>
  spirv.func @discard_if(%c: i1) "None" {
    spirv.mlir.selection {
      spirv.BranchConditional %c, ^discard, ^merge
    ^discard:
      spirv.Kill
    ^merge:
      spirv.mlir.merge
    }
    spirv.Return
  }
  spirv.func @slope(%x: f32, %c: i1) -> f32 "None" {
    spirv.mlir.selection {
      spirv.BranchConditional %c, ^early, ^merge
    ^early:
      %convergent = spirv.DPdx %x : f32
      spirv.ReturnValue %convergent : f32
    ^merge:
      spirv.mlir.merge
    }
    spirv.ReturnValue %x : f32
  }
  spirv.func @is_negative(%x: f32) -> i1 "None" {
    %zero = spirv.Constant 0.0 : f32
    %0 = spirv.FOrdLessThan %x, %zero : f32
    spirv.ReturnValue %0 : i1
  }
  spirv.func @main() "None" {
    %in = spirv.mlir.addressof @in : !spirv.ptr<f32, Input>
    %out = spirv.mlir.addressof @out : !spirv.ptr<f32, Output>
    %x = spirv.Load "Input" %in : f32
    %c = spirv.FunctionCall @is_negative(%x) : (f32) -> i1
    spirv.mlir.loop {
      spirv.Branch ^header
    ^header:
      spirv.BranchConditional %c, ^continue, ^merge
    ^continue:
      spirv.FunctionCall @discard_if(%c) : (i1) -> ()
      spirv.Branch ^header
    ^merge:
      spirv.mlir.merge
    }
    %dead = spirv.mlir.loop -> f32 {
      spirv.Branch ^header(%x : f32)
    ^header(%y: f32):
      %again = spirv.FOrdLessThan %y, %x : f32
      spirv.BranchConditional %again, ^continue, ^merge
    ^continue:
      %next = spirv.FMul %y, %y : f32
      spirv.Branch ^header(%next : f32)
    ^merge:
      spirv.mlir.merge %y : f32
    }
    %0 = spirv.FunctionCall @slope(%x, %c) : (f32, i1) -> f32
    spirv.Store "Output" %out, %0 : f32
    spirv.Return
  }
  spirv.EntryPoint "Fragment" @main, @in, @out
  spirv.ExecutionMode @main "OriginUpperLeft"
}
