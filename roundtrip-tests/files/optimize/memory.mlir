// RUN: koine opt %s -O
!word = !spirv.ptr<i32, StorageBuffer>
!plain = !spirv.ptr<!spirv.struct<(i32 [0]), Block>, StorageBuffer>
spirv.module Logical GLSL450 requires #spirv.vce<v1.4, [Shader, ShaderNonUniform], [SPV_EXT_descriptor_indexing]> {
  spirv.GlobalVariable @plain bind(0, 0) : !plain
  spirv.GlobalVariable @watched bind(0, 1) {volatile} : !plain
  spirv.GlobalVariable @unused bind(0, 2) : !plain
  spirv.GlobalVariable @own {initial_value = 7 : i32} : !spirv.ptr<i32, Private>
  spirv.func @main() "None" {
    %index = spirv.Variable : !spirv.ptr<i32, Function>
    %zero = spirv.Constant 0 : i32
    %plain = spirv.mlir.addressof @plain : !plain
    %watched = spirv.mlir.addressof @watched : !plain
    %own = spirv.mlir.addressof @own : !spirv.ptr<i32, Private>
    %p = spirv.AccessChain %plain[%zero] : !plain, i32 -> !word
    %w = spirv.AccessChain %watched[%zero] : !plain, i32 -> !word
    %first = spirv.Load "StorageBuffer" %w : i32
    %second = spirv.Load "StorageBuffer" %w : i32
    spirv.Store "StorageBuffer" %w, %first : i32
    spirv.Store "StorageBuffer" %w, %first : i32
    %seven = spirv.Load "Private" %own : i32
    spirv.Store "StorageBuffer" %p, %first : i32
    spirv.Store "StorageBuffer" %p, %seven : i32
    %forwarded = spirv.Load "StorageBuffer" %p : i32
    spirv.ControlBarrier <Workgroup>, <Workgroup>, <AcquireRelease|UniformMemory>
    %after_barrier = spirv.Load "StorageBuffer" %p : i32
    spirv.Store "Function" %index, %after_barrier : i32
    %varying = spirv.Load "Function" %index {non_uniform} : i32
    %sum = spirv.IAdd %varying, %forwarded : i32
    spirv.Store "StorageBuffer" %p, %sum : i32
    spirv.Return
  }
  spirv.EntryPoint "GLCompute" @main, @plain, @watched, @own
  spirv.ExecutionMode @main "LocalSize", 2, 1, 1
}
