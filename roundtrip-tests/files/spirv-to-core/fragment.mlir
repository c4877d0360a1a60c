// RUN: koine opt %s --convert-spirv-to-core
//
// `next` kills, so its caller must stop too: at once, or from a continue construct at the start of the next round.

module {
  spirv.module Logical GLSL450 requires #spirv.vce<v1.3, [Shader, InterpolationFunction, DemoteToHelperInvocation], [SPV_EXT_demote_to_helper_invocation]> {
    spirv.GlobalVariable @uv {centroid, location = 0 : i32} : !spirv.ptr<vector<2xf32>, Input>
    spirv.GlobalVariable @blend {index = 1 : i32, location = 0 : i32} : !spirv.ptr<f32, Output>
    spirv.GlobalVariable @gl_SampleMask built_in("SampleMask") : !spirv.ptr<!spirv.array<1 x si32>, Output>
    spirv.func @main() "None" {
      %i = spirv.Variable : !spirv.ptr<si32, Function>
      %param = spirv.Variable : !spirv.ptr<si32, Function>
      %param$2 = spirv.Variable : !spirv.ptr<si32, Function>
      %cst0_si32 = spirv.Constant 0 : si32
      spirv.Store "Function" %param, %cst0_si32 : si32
      %0 = spirv.FunctionCall @"next(i1;"(%param) : (!spirv.ptr<si32, Function>) -> si32
      spirv.Store "Function" %i, %0 : si32
      spirv.mlir.loop {
        spirv.Branch ^bb1
      ^bb1:
        spirv.Branch ^bb2
      ^bb2:
        %1 = spirv.Load "Function" %i : si32
        %cst4_si32 = spirv.Constant 4 : si32
        %2 = spirv.SLessThan %1, %cst4_si32 : si32
        spirv.BranchConditional %2, ^bb3, ^bb7
      ^bb3:
        %3 = spirv.Load "Function" %i : si32
        %cst2_si32 = spirv.Constant 2 : si32
        %4 = spirv.IEqual %3, %cst2_si32 : si32
        spirv.BranchConditional %4, ^bb4, ^bb5 merge(^bb5)
      ^bb4:
        spirv.Branch ^bb6
      ^bb5:
        spirv.DemoteToHelperInvocation
        spirv.Branch ^bb6
      ^bb6:
        %5 = spirv.Load "Function" %i : si32
        spirv.Store "Function" %param$2, %5 : si32
        %6 = spirv.FunctionCall @"next(i1;"(%param$2) : (!spirv.ptr<si32, Function>) -> si32
        spirv.Store "Function" %i, %6 : si32
        spirv.Branch ^bb1
      ^bb7:
        spirv.mlir.merge
      }
      %7 = spirv.EXT.IsHelperInvocation : i1
      %cst1_si32 = spirv.Constant 1 : si32
      %8 = spirv.Select %7, %cst0_si32, %cst1_si32 : i1, si32
      %9 = spirv.ConvertSToF %8 : si32 to f32
      %blend_addr = spirv.mlir.addressof @blend : !spirv.ptr<f32, Output>
      spirv.Store "Output" %blend_addr, %9 : f32
      %uv_addr = spirv.mlir.addressof @uv : !spirv.ptr<vector<2xf32>, Input>
      %cst1_i32 = spirv.Constant 1 : i32
      %10 = spirv.AccessChain %uv_addr[%cst1_i32] : !spirv.ptr<vector<2xf32>, Input>, i32 -> !spirv.ptr<f32, Input>
      %11 = spirv.GL.InterpolateAtSample %10, %cst1_si32 : (!spirv.ptr<f32, Input>, si32) -> f32
      %12 = spirv.Bitcast %11 : f32 to si32
      %gl_SampleMask_addr = spirv.mlir.addressof @gl_SampleMask : !spirv.ptr<!spirv.array<1 x si32>, Output>
      %13 = spirv.AccessChain %gl_SampleMask_addr[%cst0_si32] : !spirv.ptr<!spirv.array<1 x si32>, Output>, si32 -> !spirv.ptr<si32, Output>
      spirv.Store "Output" %13, %12 : si32
      spirv.Return
    }
    spirv.func @"next(i1;"(%i: !spirv.ptr<si32, Function>) -> si32 "None" {
      %uv_addr = spirv.mlir.addressof @uv : !spirv.ptr<vector<2xf32>, Input>
      %cst0_i32 = spirv.Constant 0 : i32
      %0 = spirv.AccessChain %uv_addr[%cst0_i32] : !spirv.ptr<vector<2xf32>, Input>, i32 -> !spirv.ptr<f32, Input>
      %1 = spirv.Load "Input" %0 : f32
      %cst_f32 = spirv.Constant 0.000000e+00 : f32
      %2 = spirv.FOrdLessThan %1, %cst_f32 : f32
      spirv.mlir.selection {
        spirv.BranchConditional %2, ^bb1, ^bb2
      ^bb1:
        spirv.Kill
      ^bb2:
        spirv.mlir.merge
      }
      %3 = spirv.Load "Function" %i : si32
      %cst1_si32 = spirv.Constant 1 : si32
      %4 = spirv.IAdd %3, %cst1_si32 : si32
      spirv.ReturnValue %4 : si32
    }
    spirv.EntryPoint "Fragment" @main, @uv, @blend, @gl_SampleMask
    spirv.ExecutionMode @main "OriginUpperLeft"
    spirv.ExecutionMode @main "EarlyFragmentTests"
  }
}
