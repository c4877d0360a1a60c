// RUN: koine opt %s --convert-spirv-to-core
// RUN: koine run %s --func signs --args [4294967289,2]
// RUN: koine run %s --func modulos --args [-7,3,-7.5,2]
// RUN: koine run %s --func unordered --args '["nan",1]'
// RUN: koine run %s --func extended --args [4294967295,2]
// RUN: koine run %s --func dots --args [4278321924,2147483647]
// RUN: koine run %s --func scalars --args [-3,1]
// RUN: koine run %s --func lanes --args [[1,2],[3,4],1]

!Pair = !spirv.struct<Pair, (low: i32, high: i32)>

spirv.module Logical GLSL450 {
  // The operands are unsigned, and each instruction reads them as signed.
  spirv.func @signs(%a: i32, %b: i32) -> vector<4xf32> "None" {
    %0 = spirv.SDiv %a, %b : i32
    %1 = spirv.ShiftRightArithmetic %a, %b : i32, i32
    %2 = spirv.GL.SAbs %a : i32
    %3 = spirv.GL.SMin %a, %b : i32
    %4 = spirv.CompositeConstruct %0, %1, %2, %3 : (i32, i32, i32, i32) -> vector<4xi32>
    %5 = spirv.ConvertSToF %4 : vector<4xi32> to vector<4xf32>
    spirv.ReturnValue %5 : vector<4xf32>
  }

  spirv.func @modulos(%a: si32, %b: si32, %x: f32, %y: f32) -> vector<4xf32> "None" {
    %0 = spirv.SMod %a, %b : si32
    %1 = spirv.SRem %a, %b : si32
    %2 = spirv.CompositeConstruct %0, %1 : (si32, si32) -> vector<2xsi32>
    %3 = spirv.ConvertSToF %2 : vector<2xsi32> to vector<2xf32>
    %4 = spirv.FMod %x, %y : f32
    %5 = spirv.FRem %x, %y {no_contraction} : f32
    %6 = spirv.CompositeConstruct %3, %4, %5 : (vector<2xf32>, f32, f32) -> vector<4xf32>
    spirv.ReturnValue %6 : vector<4xf32>
  }

  spirv.func @unordered(%x: f32, %y: f32) -> vector<4xi1> "None" {
    %0 = spirv.FOrdNotEqual %x, %y : f32
    %1 = spirv.FUnordNotEqual %x, %y : f32
    %2 = spirv.FUnordEqual %x, %y : f32
    %3 = spirv.FUnordLessThan %x, %y : f32
    %4 = spirv.CompositeConstruct %0, %1, %2, %3 : (i1, i1, i1, i1) -> vector<4xi1>
    spirv.ReturnValue %4 : vector<4xi1>
  }

  spirv.func @extended(%a: i32, %b: i32) -> !spirv.array<4 x !Pair> "None" {
    %0 = spirv.IAddCarry %a, %b : !Pair
    %1 = spirv.ISubBorrow %b, %a : !Pair
    %2 = spirv.UMulExtended %a, %b : !Pair
    %3 = spirv.SMulExtended %a, %b : !Pair
    %4 = spirv.CompositeConstruct %0, %1, %2, %3 : (!Pair, !Pair, !Pair, !Pair) -> !spirv.array<4 x !Pair>
    spirv.ReturnValue %4 : !spirv.array<4 x !Pair>
  }

  // The bytes are 4, 3, 2 and 255, which as signed is -1.
  spirv.func @dots(%bytes: i32, %sum: i32) -> vector<3xi32> "None" {
    %0 = spirv.SDot %bytes, %bytes, <PackedVectorFormat4x8Bit> : i32 -> i32
    %1 = spirv.UDot %bytes, %bytes, <PackedVectorFormat4x8Bit> : i32 -> i32
    %2 = spirv.SDotAccSat %bytes, %bytes, %sum, <PackedVectorFormat4x8Bit> : i32 -> i32
    %3 = spirv.CompositeConstruct %0, %1, %2 : (i32, i32, i32) -> vector<3xi32>
    spirv.ReturnValue %3 : vector<3xi32>
  }

  spirv.func @scalars(%x: f32, %n: f32) -> vector<2xf32> "None" {
    %0 = spirv.GL.Normalize %x : f32
    %1 = spirv.GL.Reflect %x, %n : f32
    %2 = spirv.CompositeConstruct %0, %1 : (f32, f32) -> vector<2xf32>
    spirv.ReturnValue %2 : vector<2xf32>
  }

  spirv.func @lanes(%a: vector<2xf32>, %b: vector<2xf32>, %at: i32) -> vector<4xf32> "None" {
    %0 = spirv.VectorShuffle [3 : i32, -1 : i32, 0 : i32, 1 : i32] %a, %b : vector<2xf32>, vector<2xf32> -> vector<4xf32>
    %1 = spirv.Undef : f32
    %2 = spirv.VectorInsertDynamic %1, %0[%at] : vector<4xf32>, i32
    spirv.ReturnValue %2 : vector<4xf32>
  }
}
