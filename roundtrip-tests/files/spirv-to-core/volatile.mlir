// RUN: koine opt %s --convert-spirv-to-core
// A variable stays volatile through a call. An access can ask for it too, but that means nothing in a local variable.

!shared = !spirv.ptr<i32, Workgroup>
spirv.module Logical GLSL450 {
  spirv.GlobalVariable @flag {volatile} : !shared
  spirv.GlobalVariable @plain : !shared
  spirv.func @read(%pointer: !shared) -> i32 "None" {
    %0 = spirv.Load "Workgroup" %pointer : i32
    spirv.ReturnValue %0 : i32
  }
  spirv.func @main() "None" {
    %local = spirv.Variable : !spirv.ptr<i32, Function>
    %flag = spirv.mlir.addressof @flag : !shared
    %plain = spirv.mlir.addressof @plain : !shared
    %0 = spirv.FunctionCall @read(%flag) : (!shared) -> i32
    %1 = spirv.FunctionCall @read(%plain) : (!shared) -> i32
    spirv.Store "Workgroup" %plain, %0 ["Volatile"] : i32
    spirv.Store "Function" %local, %1 ["Volatile"] : i32
    spirv.Return
  }
  spirv.EntryPoint "GLCompute" @main
  spirv.ExecutionMode @main "LocalSize", 1, 1, 1
}
