// RUN: koine reflect %s

!Light = !spirv.struct<Light, (color: vector<3xf32> [0], power: f32 [12])>
!Scene = !spirv.struct<Scene, (
  view: !spirv.matrix<4 x vector<3xf32>> [0, RowMajor, MatrixStride=16],
  lights: !spirv.array<2 x !Light, stride=16> [48]
), Block>
!Counts = !spirv.struct<Counts, (
  total: i32 [0, NonWritable],
  each: !spirv.rtarray<si32, stride=4> [4, NonWritable]
), Block>
!Push = !spirv.struct<Push, (time: f32 [16]), Block>
!Sky = !spirv.sampled_image<!spirv.image<f32, Cube, NoDepth, Arrayed, SingleSampled, NeedSampler, Unknown>>
!Canvas = !spirv.image<f32, Dim2D, NoDepth, NonArrayed, SingleSampled, NoSampler, Rgba8>

// Each entry point lists only what it reaches, through calls too, and neither lists `unused`.
spirv.module Logical GLSL450 {
  spirv.GlobalVariable @scene bind(0, 0) : !spirv.ptr<!Scene, Uniform>
  spirv.GlobalVariable @counts bind(0, 1) : !spirv.ptr<!Counts, StorageBuffer>
  spirv.GlobalVariable @unused bind(0, 2) : !spirv.ptr<!Counts, StorageBuffer>
  spirv.GlobalVariable @push : !spirv.ptr<!Push, PushConstant>
  spirv.GlobalVariable @skies bind(1, 0) : !spirv.ptr<!spirv.array<3 x !Sky>, UniformConstant>
  spirv.GlobalVariable @canvases bind(2, 0) {non_readable} : !spirv.ptr<!spirv.rtarray<!Canvas>, UniformConstant>

  spirv.func @helper() "None" {
    %0 = spirv.mlir.addressof @scene : !spirv.ptr<!Scene, Uniform>
    %1 = spirv.Load "Uniform" %0 : !Scene
    spirv.Return
  }
  spirv.func @count() "None" {
    spirv.FunctionCall @helper() : () -> ()
    %zero = spirv.Constant 0 : i32
    %0 = spirv.mlir.addressof @counts : !spirv.ptr<!Counts, StorageBuffer>
    %1 = spirv.AccessChain %0[%zero] : !spirv.ptr<!Counts, StorageBuffer>, i32 -> !spirv.ptr<i32, StorageBuffer>
    %2 = spirv.mlir.addressof @canvases : !spirv.ptr<!spirv.rtarray<!Canvas>, UniformConstant>
    %3 = spirv.AccessChain %2[%zero] : !spirv.ptr<!spirv.rtarray<!Canvas>, UniformConstant>, i32 -> !spirv.ptr<!Canvas, UniformConstant>
    spirv.Return
  }
  spirv.func @shade() "None" {
    %0 = spirv.mlir.addressof @push : !spirv.ptr<!Push, PushConstant>
    %1 = spirv.Load "PushConstant" %0 : !Push
    %2 = spirv.mlir.addressof @skies : !spirv.ptr<!spirv.array<3 x !Sky>, UniformConstant>
    %3 = spirv.Load "UniformConstant" %2 : !spirv.array<3 x !Sky>
    spirv.Return
  }
  spirv.EntryPoint "GLCompute" @count
  spirv.EntryPoint "Fragment" @shade
  spirv.ExecutionMode @count "LocalSize", 8, 4, 1
}
