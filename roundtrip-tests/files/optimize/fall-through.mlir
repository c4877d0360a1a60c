// RUN: koine opt %s -O --to=spv | koine translate

// The branch to the next case has no merge block, so the switch that allows that stays.
!block = !spirv.ptr<!spirv.struct<(i32 [0]), Block>, StorageBuffer>
spirv.module Logical GLSL450 requires #spirv.vce<v1.3, [Shader], []> {
  spirv.GlobalVariable @data bind(0, 0) : !block
  spirv.func @main() "None" {
    %zero = spirv.Constant 0 : i32
    %one = spirv.Constant 1 : i32
    %data = spirv.mlir.addressof @data : !block
    %word = spirv.AccessChain %data[%zero] : !block, i32 -> !spirv.ptr<i32, StorageBuffer>
    %old = spirv.Load "StorageBuffer" %word : i32
    %is_one = spirv.IEqual %old, %one : i32
    spirv.mlir.selection {
      spirv.Switch %one : i32, [
        default: ^merge,
        1: ^first,
        2: ^second
      ]
    ^first:
      spirv.BranchConditional %is_one, ^second, ^rest
    ^rest:
      spirv.Store "StorageBuffer" %word, %one : i32
      spirv.Branch ^merge
    ^second:
      spirv.Store "StorageBuffer" %word, %zero : i32
      spirv.Branch ^merge
    ^merge:
      spirv.mlir.merge
    }
    spirv.Return
  }
  spirv.EntryPoint "GLCompute" @main
  spirv.ExecutionMode @main "LocalSize", 1, 1, 1
}
