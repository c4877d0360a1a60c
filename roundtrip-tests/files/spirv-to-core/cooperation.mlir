// RUN: koine opt %s --convert-spirv-to-core

!Counts = !spirv.struct<Counts, (
  pair: vector<2xi32> [0, Coherent],
  least: si32 [8, Coherent]
), Block>
module {
  spirv.module Logical GLSL450 requires #spirv.vce<v1.3, [Shader, GroupNonUniform, GroupNonUniformVote, GroupNonUniformArithmetic, GroupNonUniformBallot], []> {
    spirv.GlobalVariable @slot : !spirv.ptr<i32, Workgroup>
    spirv.GlobalVariable @counts bind(0, 0) {coherent} : !spirv.ptr<!Counts, StorageBuffer>
    %cst_vec_3xi32 = "spirv.Constant"() <{value = dense<[8, 1, 1]> : vector<3xi32>}> {built_in = "WorkgroupSize", sym_name = "spirv_id_0"} : () -> vector<3xi32>
    spirv.func @main() "None" {
      %counts_addr = spirv.mlir.addressof @counts : !spirv.ptr<!Counts, StorageBuffer>
      %cst1_si32 = spirv.Constant 1 : si32
      %0 = spirv.AccessChain %counts_addr[%cst1_si32] : !spirv.ptr<!Counts, StorageBuffer>, si32 -> !spirv.ptr<si32, StorageBuffer>
      %1 = spirv.Load "StorageBuffer" %0 : si32
      %2 = spirv.GroupNonUniformAllEqual <Subgroup> %1 : si32, i1
      %3 = spirv.GroupNonUniformBallot <Subgroup> %2 : vector<4xi32>
      %4 = spirv.GroupNonUniformBallotBitCount <Subgroup> <ExclusiveScan> %3 : vector<4xi32> -> i32
      %slot_addr = spirv.mlir.addressof @slot : !spirv.ptr<i32, Workgroup>
      spirv.Store "Workgroup" %slot_addr, %4 : i32
      spirv.ControlBarrier <Workgroup>, <Workgroup>, <AcquireRelease|WorkgroupMemory>
      %5 = spirv.AccessChain %counts_addr[%cst1_si32] : !spirv.ptr<!Counts, StorageBuffer>, si32 -> !spirv.ptr<si32, StorageBuffer>
      %6 = spirv.GroupNonUniformSMin <Subgroup> <Reduce> %cst1_si32 : si32 -> si32
      %7 = spirv.AtomicSMin <Device> <None> %5, %6 : !spirv.ptr<si32, StorageBuffer>
      %cst0_si32 = spirv.Constant 0 : si32
      %cst1_i32 = spirv.Constant 1 : i32
      %8 = spirv.AccessChain %counts_addr[%cst0_si32, %cst1_i32] : !spirv.ptr<!Counts, StorageBuffer>, si32, i32 -> !spirv.ptr<i32, StorageBuffer>
      %9 = spirv.Load "Workgroup" %slot_addr : i32
      %10 = spirv.GroupNonUniformIAdd <Subgroup> <InclusiveScan> %9 : i32 -> i32
      %11 = spirv.AtomicCompareExchange <Device> <None> <None> %8, %10, %cst1_i32 : !spirv.ptr<i32, StorageBuffer>
      %true = spirv.Constant true
      %12 = spirv.GroupNonUniformLogicalOr <Subgroup> <Reduce> %true : i1 -> i1
      %cst0_i32 = spirv.Constant 0 : i32
      %13 = spirv.Select %12, %cst1_i32, %cst0_i32 : i1, i32
      %cst2_si32 = spirv.Constant 2 : si32
      %cst68_i32 = spirv.Constant 68 : i32
      spirv.OpAtomicStore %slot_addr, %cst2_si32, %cst68_i32, %13 : (!spirv.ptr<i32, Workgroup>, si32, i32, i32) -> ()
      spirv.Return
    }
    spirv.EntryPoint "GLCompute" @main
    spirv.ExecutionMode @main "LocalSize", 8, 1, 1
  }
}
