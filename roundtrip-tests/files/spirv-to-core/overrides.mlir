// RUN: not koine opt %s --convert-spirv-to-core
// RUN: koine opt %s --convert-spirv-to-core --freeze-sizes
//
// `TAPS` sizes an array in a buffer, so it must be fixed. The other two can still be set.

!Kernel = !spirv.struct<Kernel, (
  weights: !spirv.array<@WIDTH x vector<4xf32>, stride=16> [0]
), Block>
module {
  spirv.module Logical GLSL450 requires #spirv.vce<v1.3, [Shader], []> {
    spirv.SpecConstant @spirv_spec_const_0 spec_id(0) = 1 : i32
    "spirv.SpecConstantComposite"() <{constituents = [@spirv_spec_const_0, 2 : i32, 1 : i32], sym_name = "spirv_spec_const_1", type = vector<3xi32>}> {built_in = "WorkgroupSize"} : () -> ()
    spirv.SpecConstantOp @spirv_spec_const_2 CompositeExtract(@spirv_spec_const_1, 0) : i32
    spirv.GlobalVariable @tile : !spirv.ptr<!spirv.array<@spirv_spec_const_2 x f32>, Workgroup>
    spirv.GlobalVariable @gl_LocalInvocationID built_in("LocalInvocationId") : !spirv.ptr<vector<3xi32>, Input>
    spirv.SpecConstant @TAPS spec_id(1) = 3 : si32
    spirv.SpecConstantOp @spirv_spec_const_3 IMul(@TAPS, (2 : si32)) : si32
    spirv.SpecConstantOp @WIDTH IAdd(@spirv_spec_const_3, (1 : si32)) : si32
    spirv.GlobalVariable @spirv_var_0 bind(0, 0) {op_name = ""} : !spirv.ptr<!Kernel, Uniform>
    spirv.SpecConstant @GAIN spec_id(2) = 1.500000e+00 : f32
    spirv.func @main() "None" {
      %gl_LocalInvocationID_addr = spirv.mlir.addressof @gl_LocalInvocationID : !spirv.ptr<vector<3xi32>, Input>
      %cst0_i32 = spirv.Constant 0 : i32
      %0 = spirv.AccessChain %gl_LocalInvocationID_addr[%cst0_i32] : !spirv.ptr<vector<3xi32>, Input>, i32 -> !spirv.ptr<i32, Input>
      %1 = spirv.Load "Input" %0 : i32
      %spirv_var_0_addr = spirv.mlir.addressof @spirv_var_0 : !spirv.ptr<!Kernel, Uniform>
      %cst0_si32 = spirv.Constant 0 : si32
      %2 = spirv.mlir.referenceof @TAPS : si32
      %3 = spirv.AccessChain %spirv_var_0_addr[%cst0_si32, %2, %cst0_i32] : !spirv.ptr<!Kernel, Uniform>, si32, si32, i32 -> !spirv.ptr<f32, Uniform>
      %4 = spirv.Load "Uniform" %3 : f32
      %5 = spirv.mlir.referenceof @GAIN : f32
      %6 = spirv.FMul %4, %5 : f32
      %tile_addr = spirv.mlir.addressof @tile : !spirv.ptr<!spirv.array<@spirv_spec_const_2 x f32>, Workgroup>
      %7 = spirv.AccessChain %tile_addr[%1] : !spirv.ptr<!spirv.array<@spirv_spec_const_2 x f32>, Workgroup>, i32 -> !spirv.ptr<f32, Workgroup>
      spirv.Store "Workgroup" %7, %6 : f32
      spirv.Return
    }
    spirv.EntryPoint "GLCompute" @main, @gl_LocalInvocationID
    spirv.ExecutionMode @main "LocalSize", 1, 2, 1
  }
}
