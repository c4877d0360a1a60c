// RUN: koine translate %s --mlir-print-local-scope | koine translate

// A large constant that is used often gets an alias, so that the text does not grow with each use.
#table = [0 : i32, 1 : i32, 2 : i32, 3 : i32, 4 : i32, 5 : i32, 6 : i32, 7 : i32, 8 : i32, 9 : i32, 10 : i32, 11 : i32, 12 : i32, 13 : i32, 14 : i32, 15 : i32, 16 : i32, 17 : i32, 18 : i32, 19 : i32, 20 : i32, 21 : i32, 22 : i32, 23 : i32, 24 : i32, 25 : i32, 26 : i32, 27 : i32, 28 : i32, 29 : i32]
spirv.module Logical GLSL450 requires #spirv.vce<v1.0, [Shader, Linkage], []> {
  spirv.GlobalVariable @once {initial_value = [9 : i32, 1 : i32, 2 : i32, 3 : i32, 4 : i32, 5 : i32, 6 : i32, 7 : i32, 8 : i32, 9 : i32, 10 : i32, 11 : i32, 12 : i32, 13 : i32, 14 : i32, 15 : i32, 16 : i32, 17 : i32, 18 : i32, 19 : i32, 20 : i32, 21 : i32, 22 : i32, 23 : i32, 24 : i32, 25 : i32, 26 : i32, 27 : i32, 28 : i32, 29 : i32]} : !spirv.ptr<!spirv.array<30 x i32>, Private>
  spirv.func @fill(%v: !spirv.ptr<!spirv.array<30 x i32>, Function>) "None" {
    %t0 = spirv.Constant #table : !spirv.array<30 x i32>
    spirv.Store "Function" %v, %t0 : !spirv.array<30 x i32>
    %t1 = spirv.Constant #table : !spirv.array<30 x i32>
    spirv.Store "Function" %v, %t1 : !spirv.array<30 x i32>
    %t2 = spirv.Constant #table : !spirv.array<30 x i32>
    spirv.Store "Function" %v, %t2 : !spirv.array<30 x i32>
    %t3 = spirv.Constant #table : !spirv.array<30 x i32>
    spirv.Store "Function" %v, %t3 : !spirv.array<30 x i32>
    %t4 = spirv.Constant #table : !spirv.array<30 x i32>
    spirv.Store "Function" %v, %t4 : !spirv.array<30 x i32>
    %t5 = spirv.Constant #table : !spirv.array<30 x i32>
    spirv.Store "Function" %v, %t5 : !spirv.array<30 x i32>
    %t6 = spirv.Constant #table : !spirv.array<30 x i32>
    spirv.Store "Function" %v, %t6 : !spirv.array<30 x i32>
    %t7 = spirv.Constant #table : !spirv.array<30 x i32>
    spirv.Store "Function" %v, %t7 : !spirv.array<30 x i32>
    %t8 = spirv.Constant #table : !spirv.array<30 x i32>
    spirv.Store "Function" %v, %t8 : !spirv.array<30 x i32>
    %t9 = spirv.Constant #table : !spirv.array<30 x i32>
    spirv.Store "Function" %v, %t9 : !spirv.array<30 x i32>
    %t10 = spirv.Constant #table : !spirv.array<30 x i32>
    spirv.Store "Function" %v, %t10 : !spirv.array<30 x i32>
    spirv.Return
  }
}
