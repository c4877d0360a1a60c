// RUN: koine opt %s --convert-spirv-to-core
// RUN: koine run %s --func row_major --args [[[1,2,3],[4,5,6]],1]
// RUN: koine run %s --func copied --args [[[1,2],[3,4]]]

// Its members are out of order, `rows` is row-major, and `wide` has the stride of std140.
!Stored = !spirv.struct<Stored, (
  last: f32 [352],
  rows: !spirv.matrix<2 x vector<3xf32>> [0, RowMajor, MatrixStride=8],
  wide: !spirv.array<10 x !spirv.matrix<2 x vector<2xf32>>, stride=32> [32, ColMajor, MatrixStride=16]
)>
!Plain = !spirv.struct<Plain, (
  last: f32,
  rows: !spirv.matrix<2 x vector<3xf32>>,
  wide: !spirv.array<10 x !spirv.matrix<2 x vector<2xf32>>>
)>
// In the scalar layout a member may stand in what would be the padding of the struct before it.
!Point = !spirv.struct<Point, (position: vector<3xf32> [0])>
!Tight = !spirv.struct<Tight, (first: !Point [0], weight: f32 [12], rest: !spirv.rtarray<!Point, stride=12> [16]), BufferBlock>
!columns = !spirv.matrix<2 x vector<3xf32>>
!square = !spirv.matrix<2 x vector<2xf32>>

spirv.module Logical GLSL450 {
  spirv.GlobalVariable @spirv_var_0 bind(1, 2) {non_writable} : !spirv.ptr<!Tight, Uniform>

  spirv.func @length() -> si32 "None" {
    %0 = spirv.mlir.addressof @spirv_var_0 : !spirv.ptr<!Tight, Uniform>
    %1 = spirv.ArrayLength %0, 2 : (!spirv.ptr<!Tight, Uniform>) -> i32
    %2 = spirv.Bitcast %1 : i32 to si32
    spirv.ReturnValue %2 : si32
  }

  // Sets the matrix, copies column `from` over the first, and then the last lane of that over the first lane.
  spirv.func @row_major(%matrix: !columns, %from: i32) -> !columns "None" {
    %stored = spirv.Variable : !spirv.ptr<!Stored, Function>
    %zero = spirv.Constant 0 : i32
    %one = spirv.Constant 1 : i32
    %two = spirv.Constant 2 : i32
    %0 = spirv.AccessChain %stored[%one] : !spirv.ptr<!Stored, Function>, i32 -> !spirv.ptr<!columns, Function>
    spirv.Store "Function" %0, %matrix : !columns
    %1 = spirv.AccessChain %0[%from] : !spirv.ptr<!columns, Function>, i32 -> !spirv.ptr<vector<3xf32>, Function>
    %2 = spirv.AccessChain %0[%zero] : !spirv.ptr<!columns, Function>, i32 -> !spirv.ptr<vector<3xf32>, Function>
    %3 = spirv.Load "Function" %1 : vector<3xf32>
    spirv.Store "Function" %2, %3 : vector<3xf32>
    %4 = spirv.AccessChain %1[%two] : !spirv.ptr<vector<3xf32>, Function>, i32 -> !spirv.ptr<f32, Function>
    %5 = spirv.AccessChain %2[%zero] : !spirv.ptr<vector<3xf32>, Function>, i32 -> !spirv.ptr<f32, Function>
    spirv.CopyMemory "Function" %5, "Function" %4 : f32
    %6 = spirv.Load "Function" %0 : !columns
    spirv.ReturnValue %6 : !columns
  }

  spirv.func @copied(%matrix: !square) -> !square "None" {
    %0 = spirv.ConstantNull : !Stored
    %1 = spirv.CompositeInsert %matrix, %0[2 : i32, 9 : i32] : !square into !Stored
    %2 = spirv.CopyLogical %1 : !Stored to !Plain
    %3 = spirv.CompositeExtract %2[2 : i32, 9 : i32] : !Plain
    spirv.ReturnValue %3 : !square
  }
}
