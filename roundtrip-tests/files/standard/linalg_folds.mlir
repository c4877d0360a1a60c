// RUN: koine opt %s --canonicalize

func.func @tensors(%a: tensor<4x6xf32>, %b: tensor<4x6xf32>, %p: tensor<2x6x2xf32>) -> (tensor<4x6xf32>, tensor<4x6xf32>) {
  %unused = linalg.exp ins(%a : tensor<4x6xf32>) outs(%b : tensor<4x6xf32>) -> tensor<4x6xf32>
  %same = linalg.transpose ins(%a : tensor<4x6xf32>) outs(%b : tensor<4x6xf32>) permutation = [0, 1]
  %packed = linalg.pack %same inner_dims_pos = [0] inner_tiles = [2] into %p : tensor<4x6xf32> -> tensor<2x6x2xf32>
  %back = linalg.unpack %packed inner_dims_pos = [0] inner_tiles = [2] into %b : tensor<2x6x2xf32> -> tensor<4x6xf32>
  %inverse = linalg.reciprocal ins(%a : tensor<4x6xf32>) outs(%b : tensor<4x6xf32>) -> tensor<4x6xf32>
  return %back, %inverse : tensor<4x6xf32>, tensor<4x6xf32>
}

// Its name no longer says what it computes, so it keeps the generic form.
func.func @own_region(%m: memref<4xi32>) {
  "linalg.add"(%m, %m, %m) <{operandSegmentSizes = array<i32: 2, 1>}> ({
  ^bb0(%a: i32, %b: i32, %old: i32):
    %0 = arith.subi %a, %b : i32
    linalg.yield %0 : i32
  }) : (memref<4xi32>, memref<4xi32>, memref<4xi32>) -> ()
  return
}

func.func @size_of_a_result(%n: index, %x: f32) -> index {
  %c0 = arith.constant 0 : index
  %empty = tensor.empty(%n) : tensor<?xf32>
  %filled = linalg.fill ins(%x : f32) outs(%empty : tensor<?xf32>) -> tensor<?xf32>
  %size = tensor.dim %filled, %c0 : tensor<?xf32>
  return %size : index
}
