// RUN: koine opt %s --canonicalize

func.func @sizes(%t: tensor<?x4xf32>, %m: memref<8x8xf32>, %n: index) -> (index, index, index, index, index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %known = tensor.dim %t, %c1 : tensor<?x4xf32>
  %unknown = tensor.dim %t, %c0 : tensor<?x4xf32>
  %empty = tensor.empty(%n) : tensor<2x?xf32>
  %given = tensor.dim %empty, %c1 : tensor<2x?xf32>
  %row = memref.subview %m[0, 0] [1, %n] [1, 1] : memref<8x8xf32> to memref<?xf32, strided<[1]>>
  %sliced = memref.dim %row, %c0 : memref<?xf32, strided<[1]>>
  %rank = memref.rank %m : memref<8x8xf32>
  return %known, %unknown, %given, %sliced, %rank : index, index, index, index, index
}

func.func @constant_sizes(%x: f32, %i: index) -> memref<?xf32> {
  %c4 = arith.constant 4 : index
  %buffer = memref.alloc(%c4) : memref<?xf32>
  memref.store %x, %buffer[%i] : memref<?xf32>
  return %buffer : memref<?xf32>
}

func.func @elements(%x: f32, %y: f32) -> (f32, i32, tensor<4xi32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %pair = tensor.from_elements %x, %y : tensor<2xf32>
  %second = tensor.extract %pair[%c1] : tensor<2xf32>
  %table = arith.constant dense<[[1, 2], [3, 4]]> : tensor<2x2xi32>
  %entry = tensor.extract %table[%c1, %c0] : tensor<2x2xi32>
  %line = tensor.collapse_shape %table [[0, 1]] : tensor<2x2xi32> into tensor<4xi32>
  return %second, %entry, %line : f32, i32, tensor<4xi32>
}

func.func @there_and_back(%t: tensor<4x4xf32>, %row: tensor<4xf32>, %i: index) -> (tensor<4x4xf32>, tensor<4xf32>) {
  %any = tensor.cast %t : tensor<4x4xf32> to tensor<?x?xf32>
  %same = tensor.cast %any : tensor<?x?xf32> to tensor<4x4xf32>
  %with = tensor.insert_slice %row into %t[%i, 0] [1, 4] [1, 1] : tensor<4xf32> into tensor<4x4xf32>
  %again = tensor.extract_slice %with[%i, 0] [1, 4] [1, 1] : tensor<4x4xf32> to tensor<4xf32>
  return %same, %again : tensor<4x4xf32>, tensor<4xf32>
}
