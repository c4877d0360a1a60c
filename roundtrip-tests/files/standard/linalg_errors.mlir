// RUN: not koine opt %s

func.func @sizes(%a: tensor<2x3xf32>, %m: memref<2x3xf32>) {
  %0 = linalg.matmul ins(%a, %a : tensor<2x3xf32>, tensor<2x3xf32>) outs(%a : tensor<2x3xf32>) -> tensor<2x3xf32>
  return
}

func.func @mixed(%a: tensor<2x3xf32>, %m: memref<2x3xf32>) {
  linalg.copy ins(%a : tensor<2x3xf32>) outs(%m : memref<2x3xf32>)
  return
}

func.func @no_result(%a: tensor<2x3xf32>, %m: memref<2x3xf32>) {
  linalg.copy ins(%a : tensor<2x3xf32>) outs(%a : tensor<2x3xf32>)
  return
}

func.func @window(%a: memref<4xf32>, %k: memref<2xf32>) {
  linalg.conv_1d ins(%a, %k : memref<4xf32>, memref<2xf32>) outs(%a : memref<4xf32>)
  return
}

func.func @unbounded(%a: tensor<2x3xf32>, %m: memref<2x3xf32>) {
  linalg.generic {indexing_maps = [affine_map<(i, j, k) -> (i, j)>], iterator_types = ["parallel", "parallel", "reduction"]} outs(%m : memref<2x3xf32>) {
  ^bb0(%x: f32):
    linalg.yield %x : f32
  }
  return
}

func.func @transposed(%a: tensor<2x3xf32>, %m: memref<2x3xf32>) {
  %0 = linalg.transpose ins(%a : tensor<2x3xf32>) outs(%a : tensor<2x3xf32>) permutation = [1, 0]
  return
}

func.func @padding(%a: tensor<5xf32>, %p: tensor<3x2xf32>) {
  %0 = linalg.pack %a inner_dims_pos = [0] inner_tiles = [2] into %p : tensor<5xf32> -> tensor<3x2xf32>
  return
}

func.func @stray_index(%a: tensor<2x3xf32>, %m: memref<2x3xf32>) {
  %0 = linalg.index 0 : index
  return
}

func.func @attribute(%a: tensor<2x3xf32>, %m: memref<2x3xf32>) {
  linalg.copy {linalg.fast} ins(%m : memref<2x3xf32>) outs(%m : memref<2x3xf32>)
  return
}

func.func @no_init(%m: memref<4xf32>) {
  "linalg.transpose"(%m) <{permutation = array<i64: 0>}> ({
  ^bb0(%x: f32, %y: f32):
    linalg.yield %x : f32
  }) : (memref<4xf32>) -> ()
  "linalg.broadcast"(%m) <{dimensions = array<i64: 0>}> ({
  ^bb0(%x: f32, %y: f32):
    linalg.yield %x : f32
  }) : (memref<4xf32>) -> ()
  return
}

func.func @fill(%x: i8, %cell: memref<i32>, %m: memref<4xi32>) {
  linalg.fill ins(%x : i8) outs(%m : memref<4xi32>)
  linalg.fill ins(%cell : memref<i32>) outs(%m : memref<4xi32>)
  return
}
