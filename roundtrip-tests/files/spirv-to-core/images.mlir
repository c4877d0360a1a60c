// RUN: koine opt %s --convert-spirv-to-core
//
// `look` is given a depth texture and a color one, and is lifted for each.

!texture2D = !spirv.image<f32, Dim2D, NoDepth, NonArrayed, SingleSampled, NeedSampler, Unknown>
!texture2DArray = !spirv.image<f32, Dim2D, NoDepth, Arrayed, SingleSampled, NeedSampler, Unknown>
!imageCubeArray = !spirv.image<f32, Cube, NoDepth, Arrayed, SingleSampled, NoSampler, Rgba8>
!uimage2D = !spirv.image<i32, Dim2D, NoDepth, NonArrayed, SingleSampled, NoSampler, R32ui>
!textureBuffer = !spirv.image<f32, Buffer, NoDepth, NonArrayed, SingleSampled, NeedSampler, Unknown>
!texture2DShadow = !spirv.image<f32, Dim2D, IsDepth, NonArrayed, SingleSampled, NeedSampler, Unknown>
module {
  spirv.module Logical GLSL450 requires #spirv.vce<v1.3, [Shader, ImageGatherExtended, ImageCubeArray, MinLod, SampledBuffer, ImageQuery], []> {
    spirv.GlobalVariable @linear bind(0, 2) : !spirv.ptr<!spirv.sampler, UniformConstant>
    spirv.GlobalVariable @color {location = 0 : i32} : !spirv.ptr<vector<4xf32>, Output>
    spirv.GlobalVariable @shadow bind(0, 0) : !spirv.ptr<!texture2D, UniformConstant>
    spirv.GlobalVariable @colors bind(0, 1) : !spirv.ptr<!spirv.array<2 x !texture2D>, UniformConstant>
    spirv.GlobalVariable @at {location = 0 : i32} : !spirv.ptr<vector<4xf32>, Input>
    spirv.GlobalVariable @layers bind(0, 3) : !spirv.ptr<!spirv.sampled_image<!texture2DArray>, UniformConstant>
    spirv.GlobalVariable @cubes bind(0, 5) : !spirv.ptr<!imageCubeArray, UniformConstant>
    spirv.GlobalVariable @counts bind(0, 4) : !spirv.ptr<!uimage2D, UniformConstant>
    spirv.GlobalVariable @texels bind(0, 6) : !spirv.ptr<!spirv.sampled_image<!textureBuffer>, UniformConstant>
    spirv.func @main() "None" {
      %shadow_addr = spirv.mlir.addressof @shadow : !spirv.ptr<!texture2D, UniformConstant>
      %0 = spirv.FunctionCall @"look(t21;"(%shadow_addr) : (!spirv.ptr<!texture2D, UniformConstant>) -> vector<4xf32>
      %color_addr = spirv.mlir.addressof @color : !spirv.ptr<vector<4xf32>, Output>
      spirv.Store "Output" %color_addr, %0 : vector<4xf32>
      %colors_addr = spirv.mlir.addressof @colors : !spirv.ptr<!spirv.array<2 x !texture2D>, UniformConstant>
      %cst1_si32 = spirv.Constant 1 : si32
      %1 = spirv.AccessChain %colors_addr[%cst1_si32] : !spirv.ptr<!spirv.array<2 x !texture2D>, UniformConstant>, si32 -> !spirv.ptr<!texture2D, UniformConstant>
      %2 = spirv.FunctionCall @"look(t21;"(%1) : (!spirv.ptr<!texture2D, UniformConstant>) -> vector<4xf32>
      spirv.Store "Output" %color_addr, %2 : vector<4xf32>
      %3 = spirv.Load "UniformConstant" %shadow_addr : !texture2D
      %linear_addr = spirv.mlir.addressof @linear : !spirv.ptr<!spirv.sampler, UniformConstant>
      %4 = spirv.Load "UniformConstant" %linear_addr : !spirv.sampler
      %5 = spirv.SampledImage %3, %4 : !texture2D, !spirv.sampler -> !spirv.sampled_image<!texture2DShadow>
      %at_addr = spirv.mlir.addressof @at : !spirv.ptr<vector<4xf32>, Input>
      %6 = spirv.Load "Input" %at_addr : vector<4xf32>
      %7 = spirv.CompositeExtract %6[2 : i32] : vector<4xf32>
      %8 = spirv.CompositeExtract %6[3 : i32] : vector<4xf32>
      %9 = spirv.CompositeInsert %8, %6[2 : i32] : f32 into vector<4xf32>
      %10 = spirv.ImageSampleProjDrefImplicitLod %5, %9, %7  : !spirv.sampled_image<!texture2DShadow>, vector<4xf32>, f32 -> f32
      %cst0_i32 = spirv.Constant 0 : i32
      %11 = spirv.AccessChain %color_addr[%cst0_i32] : !spirv.ptr<vector<4xf32>, Output>, i32 -> !spirv.ptr<f32, Output>
      spirv.Store "Output" %11, %10 : f32
      %cst0_si32 = spirv.Constant 0 : si32
      %12 = spirv.AccessChain %colors_addr[%cst0_si32] : !spirv.ptr<!spirv.array<2 x !texture2D>, UniformConstant>, si32 -> !spirv.ptr<!texture2D, UniformConstant>
      %13 = spirv.Load "UniformConstant" %12 : !texture2D
      %14 = spirv.Load "UniformConstant" %linear_addr : !spirv.sampler
      %15 = spirv.SampledImage %13, %14 : !texture2D, !spirv.sampler -> !spirv.sampled_image<!texture2D>
      %cst_vec_2xf32 = spirv.Constant dense<0.000000e+00> : vector<2xf32>
      %cst2_si32 = spirv.Constant 2 : si32
      %cst = spirv.Constant [dense<0> : vector<2xsi32>, dense<1> : vector<2xsi32>, dense<2> : vector<2xsi32>, dense<3> : vector<2xsi32>] : !spirv.array<4 x vector<2xsi32>>
      %16 = spirv.ImageGather %15, %cst_vec_2xf32, %cst2_si32 ["ConstOffsets"], %cst : !spirv.sampled_image<!texture2D>, vector<2xf32>, si32, !spirv.array<4 x vector<2xsi32>> -> vector<4xf32>
      spirv.Store "Output" %color_addr, %16 : vector<4xf32>
      %layers_addr = spirv.mlir.addressof @layers : !spirv.ptr<!spirv.sampled_image<!texture2DArray>, UniformConstant>
      %17 = spirv.Load "UniformConstant" %layers_addr : !spirv.sampled_image<!texture2DArray>
      %18 = spirv.Load "Input" %at_addr : vector<4xf32>
      %19 = spirv.VectorShuffle [0 : i32, 1 : i32, 2 : i32] %18, %18 : vector<4xf32>, vector<4xf32> -> vector<3xf32>
      %cst_f32 = spirv.Constant 2.000000e+00 : f32
      %20 = spirv.ImageSampleImplicitLod %17, %19 ["MinLod"], %cst_f32 : !spirv.sampled_image<!texture2DArray>, vector<3xf32>, f32 -> vector<4xf32>
      spirv.Store "Output" %color_addr, %20 : vector<4xf32>
      %21 = spirv.Load "UniformConstant" %layers_addr : !spirv.sampled_image<!texture2DArray>
      %22 = spirv.Load "UniformConstant" %layers_addr : !spirv.sampled_image<!texture2DArray>
      %23 = spirv.Image %22 : !spirv.sampled_image<!texture2DArray>
      %24 = spirv.ImageQuerySizeLod %23, %cst1_si32 : !texture2DArray, si32 -> vector<3xsi32>
      %25 = spirv.Image %21 : !spirv.sampled_image<!texture2DArray>
      %cst_vec_2xsi32 = spirv.Constant dense<-1> : vector<2xsi32>
      %26 = spirv.ImageFetch %25, %24 ["Lod|ConstOffset"], %cst0_si32, %cst_vec_2xsi32 : !texture2DArray, vector<3xsi32>, si32, vector<2xsi32> -> vector<4xf32>
      spirv.Store "Output" %color_addr, %26 : vector<4xf32>
      %cubes_addr = spirv.mlir.addressof @cubes : !spirv.ptr<!imageCubeArray, UniformConstant>
      %27 = spirv.Load "UniformConstant" %cubes_addr : !imageCubeArray
      %counts_addr = spirv.mlir.addressof @counts : !spirv.ptr<!uimage2D, UniformConstant>
      %cst_vec_2xsi32_0 = spirv.Constant dense<0> : vector<2xsi32>
      %28 = spirv.ImageTexelPointer %counts_addr, %cst_vec_2xsi32_0, %cst0_i32 : (!spirv.ptr<!uimage2D, UniformConstant>, vector<2xsi32>, i32) -> !spirv.ptr<i32, Image>
      %cst1_i32 = spirv.Constant 1 : i32
      %29 = spirv.AtomicIAdd <Device> <None> %28, %cst1_i32 : !spirv.ptr<i32, Image>
      %30 = spirv.Bitcast %29 : i32 to si32
      %31 = spirv.CompositeConstruct %cst1_si32, %cst2_si32, %30 : (si32, si32, si32) -> vector<3xsi32>
      %texels_addr = spirv.mlir.addressof @texels : !spirv.ptr<!spirv.sampled_image<!textureBuffer>, UniformConstant>
      %32 = spirv.Load "UniformConstant" %texels_addr : !spirv.sampled_image<!textureBuffer>
      %33 = spirv.Image %32 : !spirv.sampled_image<!textureBuffer>
      %cst3_si32 = spirv.Constant 3 : si32
      %34 = spirv.ImageFetch %33, %cst3_si32  : !textureBuffer, si32 -> vector<4xf32>
      spirv.ImageWrite %27, %31, %34  : !imageCubeArray, vector<3xsi32>, vector<4xf32>
      spirv.Return
    }
    spirv.func @"look(t21;"(%image: !spirv.ptr<!texture2D, UniformConstant>) -> vector<4xf32> "None" {
      %0 = spirv.Load "UniformConstant" %image : !texture2D
      %linear_addr = spirv.mlir.addressof @linear : !spirv.ptr<!spirv.sampler, UniformConstant>
      %1 = spirv.Load "UniformConstant" %linear_addr : !spirv.sampler
      %2 = spirv.SampledImage %0, %1 : !texture2D, !spirv.sampler -> !spirv.sampled_image<!texture2D>
      %cst_vec_2xf32 = spirv.Constant dense<0.000000e+00> : vector<2xf32>
      %cst_f32 = spirv.Constant 0.000000e+00 : f32
      %3 = spirv.ImageSampleExplicitLod %2, %cst_vec_2xf32 ["Lod"], %cst_f32 : !spirv.sampled_image<!texture2D>, vector<2xf32>, f32 -> vector<4xf32>
      spirv.ReturnValue %3 : vector<4xf32>
    }
    spirv.EntryPoint "Fragment" @main, @color, @at
    spirv.ExecutionMode @main "OriginUpperLeft"
  }
}
