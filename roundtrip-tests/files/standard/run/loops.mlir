// RUN: koine run %s --func=product --args='[[[1, 2], [3, 4]], [[5, 6], [7, 8]]]'
// RUN: not koine run %s --func=product --args='[[[1, 2, 3]], [[5, 6], [7, 8]]]'
// RUN: koine run %s --func=windows --args='[[1, 2, 3, 4, 5], [1, 10]]'
// RUN: koine run %s --func=row_maxima --args='[[[1, -7, 3], [-4, -5, -6]]]'
// RUN: koine run %s --func=tiles --args='[[1, 2, 3, 4, 5]]'
// RUN: koine run %s --func=triangle --args='[4]'
// RUN: koine run %s --func=long_rows
// RUN: not koine run %s --func=unwritten_sum

func.func @product(%a: tensor<?x?xi32>, %b: tensor<?x?xi32>) -> tensor<?x?xi32> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %zero = arith.constant 0 : i32
  %rows = tensor.dim %a, %c0 : tensor<?x?xi32>
  %columns = tensor.dim %b, %c1 : tensor<?x?xi32>
  %empty = tensor.empty(%rows, %columns) : tensor<?x?xi32>
  %zeros = linalg.fill ins(%zero : i32) outs(%empty : tensor<?x?xi32>) -> tensor<?x?xi32>
  %c = linalg.matmul ins(%a, %b : tensor<?x?xi32>, tensor<?x?xi32>) outs(%zeros : tensor<?x?xi32>) -> tensor<?x?xi32>
  return %c : tensor<?x?xi32>
}

// More trips than are run at once. Element i is 2 * i + 7, read backwards.
func.func @long_rows() -> (i32, i32, i32) {
  %seven = arith.constant 7 : i32
  %counts = tensor.generate {
  ^bb0(%i: index):
    %count = arith.index_cast %i : index to i32
    tensor.yield %count : i32
  } : tensor<600xi32>
  %empty = tensor.empty() : tensor<600xi32>
  %row = linalg.generic {
      indexing_maps = [affine_map<(i) -> (599 - i)>, affine_map<(i) -> ()>, affine_map<(i) -> (i)>],
      iterator_types = ["parallel"]}
      ins(%counts, %seven : tensor<600xi32>, i32) outs(%empty : tensor<600xi32>) {
  ^bb0(%x: i32, %more: i32, %unused: i32):
    %twice = arith.addi %x, %x : i32
    %sum = arith.addi %twice, %more : i32
    linalg.yield %sum : i32
  } -> tensor<600xi32>
  %c0 = arith.constant 0 : index
  %c256 = arith.constant 256 : index
  %c599 = arith.constant 599 : index
  %first = tensor.extract %row[%c0] : tensor<600xi32>
  %middle = tensor.extract %row[%c256] : tensor<600xi32>
  %last = tensor.extract %row[%c599] : tensor<600xi32>
  return %first, %middle, %last : i32, i32, i32
}

func.func @unwritten_sum() {
  %one = arith.constant 1.0 : f32
  %ones = memref.alloca() : memref<2x2xf32>
  %sums = memref.alloca() : memref<2x2xf32>
  linalg.fill ins(%one : f32) outs(%ones : memref<2x2xf32>)
  linalg.matmul ins(%ones, %ones : memref<2x2xf32>, memref<2x2xf32>) outs(%sums : memref<2x2xf32>)
  return
}

func.func @windows(%signal: memref<5xi32>, %weights: memref<2xi32>) -> memref<4xi32> {
  %zero = arith.constant 0 : i32
  %out = memref.alloc() : memref<4xi32>
  linalg.fill ins(%zero : i32) outs(%out : memref<4xi32>)
  linalg.conv_1d ins(%signal, %weights : memref<5xi32>, memref<2xi32>) outs(%out : memref<4xi32>)
  return %out : memref<4xi32>
}

func.func @row_maxima(%m: tensor<2x3xi32>) -> (tensor<2xi32>, tensor<2xindex>) {
  %least = arith.constant dense<-100> : tensor<2xi32>
  %nowhere = arith.constant dense<9> : tensor<2xindex>
  %found:2 = linalg.generic {
      indexing_maps = [affine_map<(i, j) -> (i, j)>, affine_map<(i, j) -> (i)>, affine_map<(i, j) -> (i)>],
      iterator_types = ["parallel", "reduction"]}
      ins(%m : tensor<2x3xi32>) outs(%least, %nowhere : tensor<2xi32>, tensor<2xindex>) {
  ^bb0(%x: i32, %best: i32, %where: index):
    %here = linalg.index 1 : index
    %wins = arith.cmpi sgt, %x, %best : i32
    %new_best = arith.select %wins, %x, %best : i32
    %new_where = arith.select %wins, %here, %where : index
    linalg.yield %new_best, %new_where : i32, index
  } -> (tensor<2xi32>, tensor<2xindex>)
  return %found#0, %found#1 : tensor<2xi32>, tensor<2xindex>
}

func.func @tiles(%row: tensor<5xi32>) -> (tensor<3x2xi32>, tensor<5xi32>) {
  %pad = arith.constant -1 : i32
  %empty = tensor.empty() : tensor<3x2xi32>
  %packed = linalg.pack %row padding_value(%pad : i32) inner_dims_pos = [0] inner_tiles = [2] into %empty : tensor<5xi32> -> tensor<3x2xi32>
  %room = tensor.empty() : tensor<5xi32>
  %again = linalg.unpack %packed inner_dims_pos = [0] inner_tiles = [2] into %room : tensor<3x2xi32> -> tensor<5xi32>
  return %packed, %again : tensor<3x2xi32>, tensor<5xi32>
}

// Adds 10 * i + j over j <= i < n, where i + j is even.
func.func @triangle(%n: index) -> i32 {
  %zero = arith.constant 0 : i32
  %total = affine.for %i = 0 to %n iter_args(%so_far = %zero) -> i32 {
    %row = affine.parallel (%j) = (0) to (%i + 1) reduce ("addi") -> i32 {
      %term = affine.if affine_set<(i, j) : ((i + j) mod 2 == 0)>(%i, %j) -> i32 {
        %code = affine.apply affine_map<(i, j) -> (i * 10 + j)>(%i, %j)
        %narrow = arith.index_cast %code : index to i32
        affine.yield %narrow : i32
      } else {
        affine.yield %zero : i32
      }
      affine.yield %term : i32
    }
    %sum = arith.addi %so_far, %row : i32
    affine.yield %sum : i32
  }
  return %total : i32
}
