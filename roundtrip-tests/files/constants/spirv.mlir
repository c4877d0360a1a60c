// RUN: koine translate %s --override 0=12 --override scale=0.1 --override 3=1 --through=spv
// RUN: koine translate %s --workgroup-size 8,2 --through=spv
// RUN: not koine translate %s --override 0=3
// RUN: not koine translate %s --override 0=-1
// RUN: not koine translate %s --override scale=1e39
// RUN: not koine translate %s --override rosw=1
// RUN: not koine translate %s --override 9=1
// RUN: not koine translate %s --override rows=16 --workgroup-size 8

// `rows` and `threads` share an id. `@by_zero` has no value, so it is left to the driver.
spirv.module Logical GLSL450 requires #spirv.vce<v1.3, [Shader, Float16], []> {
  spirv.SpecConstant @rows spec_id(0) = 32 : si32
  spirv.SpecConstant @threads spec_id(0) = 1 : i32
  spirv.SpecConstant @open spec_id(1) = 5 : si32
  spirv.SpecConstant @scale spec_id(2) = 1.0 : f32
  spirv.SpecConstant @wide spec_id(3) = false
  spirv.SpecConstantComposite @size (@threads, 1, 1) {built_in = "WorkgroupSize"} : vector<3xi32>
  spirv.SpecConstantOp @quarter SDiv(@rows, (4 : si32)) : si32
  spirv.SpecConstantOp @wrapped SMod(@rows, (-5 : si32)) : si32
  spirv.SpecConstantOp @by_zero SDiv(@rows, (0 : si32)) : si32
  spirv.SpecConstantOp @mixed IAdd(@quarter, @open) : si32
  spirv.SpecConstantOp @half FConvert(@scale) : f16
  spirv.SpecConstantOp @turned VectorShuffle(@size, @size, 1, 3) : vector<2xi32>
  spirv.SpecConstantOp @chosen Select(@wide, @wrapped, @quarter) : si32
  spirv.GlobalVariable @tile : !spirv.ptr<!spirv.array<@quarter x f32>, Workgroup>
  spirv.func @values() -> !spirv.struct<(si32, si32, si32, f16, vector<2xi32>, si32)> "None" {
    %0 = spirv.mlir.referenceof @chosen : si32
    %1 = spirv.mlir.referenceof @by_zero : si32
    %2 = spirv.mlir.referenceof @mixed : si32
    %3 = spirv.mlir.referenceof @half : f16
    %4 = spirv.mlir.referenceof @turned : vector<2xi32>
    %5 = spirv.mlir.referenceof @rows : si32
    %6 = spirv.SpecConstantOperation wraps "spirv.IMul"(%5, %5) : (si32, si32) -> si32
    %7 = spirv.CompositeConstruct %0, %1, %2, %3, %4, %6 : (si32, si32, si32, f16, vector<2xi32>, si32) -> !spirv.struct<(si32, si32, si32, f16, vector<2xi32>, si32)>
    spirv.ReturnValue %7 : !spirv.struct<(si32, si32, si32, f16, vector<2xi32>, si32)>
  }
  spirv.func @main() "None" {
    spirv.Return
  }
  spirv.EntryPoint "GLCompute" @main
  spirv.ExecutionMode @main "LocalSize", 1, 1, 1
}
