// RUN: koine opt %s -O --to=spv | koine translate

// The guard keeps the store from running, but the index that it is left with must still be valid.
!block = !spirv.ptr<!spirv.struct<(si32 [0], !spirv.rtarray<si32, stride=4> [4]), Block>, StorageBuffer>
!word = !spirv.ptr<si32, StorageBuffer>
spirv.module Logical GLSL450 requires #spirv.vce<v1.3, [Shader], []> {
  spirv.GlobalVariable @data bind(0, 0) : !block
  spirv.func @mark(%index: si32) "None" {
    %zero = spirv.Constant 0 : i32
    %one = spirv.Constant 1 : i32
    %data = spirv.mlir.addressof @data : !block
    %bound = spirv.AccessChain %data[%zero] : !block, i32 -> !word
    %least = spirv.Load "StorageBuffer" %bound : si32
    %is_inside = spirv.SGreaterThanEqual %index, %least : si32
    spirv.mlir.selection {
      spirv.BranchConditional %is_inside, ^inside, ^merge
    ^inside:
      %element = spirv.AccessChain %data[%one, %index] : !block, i32, si32 -> !word
      spirv.Store "StorageBuffer" %element, %least : si32
      spirv.Branch ^merge
    ^merge:
      spirv.mlir.merge
    }
    spirv.Return
  }
  spirv.func @main() "None" {
    %before = spirv.Constant -1 : si32
    spirv.FunctionCall @mark(%before) : (si32) -> ()
    spirv.Return
  }
  spirv.EntryPoint "GLCompute" @main
  spirv.ExecutionMode @main "LocalSize", 1, 1, 1
}
