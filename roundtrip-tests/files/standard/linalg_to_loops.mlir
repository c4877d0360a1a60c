// RUN: koine opt %s --convert-linalg-to-loops --cse

func.func @window(%image: memref<1x?x2xf32>, %window: memref<3xf32>, %out: memref<1x?x2xf32>) {
  linalg.pooling_nwc_max {strides = dense<2> : tensor<1xi64>} ins(%image, %window : memref<1x?x2xf32>, memref<3xf32>) outs(%out : memref<1x?x2xf32>)
  return
}

func.func @no_loops(%x: i8, %cell: memref<i32>) {
  linalg.copy ins(%x : i8) outs(%cell : memref<i32>)
  return
}

func.func @tensors_stay(%a: tensor<4xf32>) -> tensor<4xf32> {
  %0 = linalg.exp ins(%a : tensor<4xf32>) outs(%a : tensor<4xf32>) -> tensor<4xf32>
  return %0 : tensor<4xf32>
}
