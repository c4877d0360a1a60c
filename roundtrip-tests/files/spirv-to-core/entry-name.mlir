// RUN: koine opt %s --convert-spirv-to-core
// RUN: koine translate %s --to=metal --freeze-sizes
// The entry points keep their names, and the constants give way wherever they are used.

spirv.module Logical GLSL450 {
  spirv.SpecConstant @blur spec_id(0) = 4 : i32
  spirv.SpecConstant @main spec_id(1) = 2 : i32
  spirv.SpecConstantOp @twice IAdd(@blur, @blur) : i32
  spirv.GlobalVariable @tile : !spirv.ptr<!spirv.array<@blur x i32>, Workgroup>
  spirv.func @blur$1() "None" {
    %0 = spirv.mlir.addressof @tile : !spirv.ptr<!spirv.array<@blur x i32>, Workgroup>
    %1 = spirv.mlir.referenceof @main : i32
    %2 = spirv.mlir.referenceof @twice : i32
    %3 = spirv.AccessChain %0[%1] : !spirv.ptr<!spirv.array<@blur x i32>, Workgroup>, i32 -> !spirv.ptr<i32, Workgroup>
    spirv.Store "Workgroup" %3, %2 : i32
    spirv.Return
  }
  spirv.func @main$1() "None" {
    spirv.Return
  }
  spirv.EntryPoint "GLCompute" @blur$1
  spirv.EntryPoint "GLCompute" @main$1
  spirv.ExecutionMode @blur$1 "LocalSize", 1, 1, 1
  spirv.ExecutionModeId @main$1 "LocalSizeId", @main, @main, @main
}
