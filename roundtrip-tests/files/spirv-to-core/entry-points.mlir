// RUN: koine opt %s --convert-spirv-to-core

!PerVertex = !spirv.struct<gl_PerVertex, (
  gl_Position: vector<4xf32> [BuiltIn="Position"],
  gl_CullDistance: !spirv.array<1 x f32> [BuiltIn="CullDistance"]
), Block>

spirv.module Logical GLSL450 {
  spirv.GlobalVariable @out {initial_value = #spirv.null} : !spirv.ptr<!PerVertex, Output>
  spirv.GlobalVariable @counter bind(0, 0) : !spirv.ptr<!spirv.struct<Counter, (value: si32 [0]), Block>, StorageBuffer>
  spirv.SpecConstant @scale spec_id(7) = 2.0 : f32
  spirv.SpecConstantComposite @scales (@scale, (1.0 : f32)) : vector<2xf32>
  spirv.GlobalVariable @current initializer(@scales) : !spirv.ptr<vector<2xf32>, Private>

  // Its output starts as zero. The cull distance then does nothing, and is left out.
  spirv.func @vertex() "None" {
    %0 = spirv.mlir.addressof @current : !spirv.ptr<vector<2xf32>, Private>
    %1 = spirv.Load "Private" %0 : vector<2xf32>
    %2 = spirv.FMul %1, %1 : vector<2xf32>
    spirv.Printf.DebugPrintf(format = "%v2f", id_ref = [%2]) : (vector<2xf32>) -> ()
    spirv.Return
  }

  // An unsigned maximum of a signed number has no atomic of its own.
  spirv.func @compute() "None" {
    %0 = spirv.mlir.addressof @counter : !spirv.ptr<!spirv.struct<Counter, (value: si32 [0]), Block>, StorageBuffer>
    %1 = spirv.Constant 0 : si32
    %2 = spirv.AccessChain %0[%1] : !spirv.ptr<!spirv.struct<Counter, (value: si32 [0]), Block>, StorageBuffer>, si32 -> !spirv.ptr<si32, StorageBuffer>
    %3 = spirv.Constant -2 : si32
    %4 = spirv.AtomicUMax <Device> <None> %2, %3 : !spirv.ptr<si32, StorageBuffer>
    spirv.Return
  }

  // Nothing reaches this, so what it needs does not matter.
  spirv.func @unused(%wide: vector<8xf32>) "None" { spirv.Return }

  spirv.EntryPoint "Vertex" @vertex, @out {entry_name = "main"}
  spirv.EntryPoint "GLCompute" @compute {entry_name = "main"}
  spirv.ExecutionMode @compute "LocalSize", 4, 2, 1
  spirv.ExecutionMode @vertex "RoundingModeRTZ", 32
  spirv.ExecutionMode @compute "RoundingModeRTZ", 32
}
