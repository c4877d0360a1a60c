// RUN: koine opt %s --convert-spirv-to-core
// RUN: koine opt %s --convert-spirv-to-core --convert-core-to-spirv
// The host may bind one buffer as both `source` and `target`, but not as `apart`.

!buffer = !spirv.ptr<!spirv.struct<Word, (value: i32 [0]), Block>, StorageBuffer>
!word = !spirv.ptr<i32, StorageBuffer>
spirv.module Logical GLSL450 {
  spirv.GlobalVariable @source bind(0, 0) {aliased} : !buffer
  spirv.GlobalVariable @target bind(0, 1) {aliased} : !buffer
  spirv.GlobalVariable @apart bind(0, 2) : !buffer
  spirv.func @main() "None" {
    %zero = spirv.Constant 0 : i32
    %source = spirv.mlir.addressof @source : !buffer
    %target = spirv.mlir.addressof @target : !buffer
    %apart = spirv.mlir.addressof @apart : !buffer
    %0 = spirv.AccessChain %source[%zero] : !buffer, i32 -> !word
    %1 = spirv.AccessChain %target[%zero] : !buffer, i32 -> !word
    %2 = spirv.AccessChain %apart[%zero] : !buffer, i32 -> !word
    spirv.Store "StorageBuffer" %1, %zero : i32
    %3 = spirv.Load "StorageBuffer" %0 : i32
    spirv.Store "StorageBuffer" %2, %3 : i32
    spirv.Return
  }
  spirv.EntryPoint "GLCompute" @main
  spirv.ExecutionMode @main "LocalSize", 1, 1, 1
}
