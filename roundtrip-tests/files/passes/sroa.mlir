// RUN: koine opt %s --sroa
func.func @constant_and_variable_indices(%i: index, %a: i32) -> (i32, i32) {
  %c0 = arith.constant 0 : index
  %c2 = arith.constant 2 : index
  %split = memref.alloca() : memref<4xi32>
  %whole = memref.alloca() : memref<4xi32>
  memref.store %a, %split[%c0] : memref<4xi32>
  memref.store %a, %whole[%c0] : memref<4xi32>
  %0 = memref.load %split[%c2] : memref<4xi32>
  %1 = memref.load %whole[%i] : memref<4xi32>
  return %0, %1 : i32, i32
}
