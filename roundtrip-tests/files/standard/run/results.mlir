// RUN: koine run %s --func=fibonacci --args=[20]
// RUN: koine run %s --func=transpose --args='[[[1, 2, 3], [4.5, "nan", -0.0]]]'
// RUN: koine run %s --func=views
// RUN: koine run %s --func=slices
// RUN: koine run %s --func=threads
// RUN: koine run %s --func=turn --args='[[3, 4], true]'
// RUN: not koine run %s --func=transpose --args='[[[1, 2], [3]]]'
// RUN: not koine run %s --func=fibonaci
// RUN: koine run %s --func=transpose --args='[[[], []]]'
// RUN: not koine run %s --func=transpose --args='[[[], [1]]]'
// RUN: koine run %s --func=empty_rows
// RUN: koine run %s --func=flatten --args='[[[], []]]'
// RUN: koine run %s --func=spaced --args='[[5, 6]]'

func.func @fibonacci(%n: i32) -> i32 {
  %one = arith.constant 1 : i32
  %is_small = arith.cmpi sle, %n, %one : i32
  cf.cond_br %is_small, ^done(%n : i32), ^recurse
^recurse:
  %before = arith.subi %n, %one : i32
  %earlier = arith.subi %before, %one : i32
  %self = constant @fibonacci : (i32) -> i32
  %a = call @fibonacci(%before) : (i32) -> i32
  %b = call_indirect %self(%earlier) : (i32) -> i32
  %sum = arith.addi %a, %b : i32
  cf.br ^done(%sum : i32)
^done(%result: i32):
  return %result : i32
}

func.func @transpose(%m: memref<?x?xf32>) -> memref<?x?xf32, strided<[1, ?]>> {
  %turned = memref.transpose %m (i, j) -> (j, i) : memref<?x?xf32> to memref<?x?xf32, strided<[1, ?]>>
  return %turned : memref<?x?xf32, strided<[1, ?]>>
}

memref.global "private" @grid : memref<3x4xi16> = dense<[[0, 1, 2, 3], [4, 5, 6, 7], [8, 9, 10, 11]]>
memref.global "private" @bytes : memref<6xi8> = dense<[9, 9, 1, 2, -1, -1]>

func.func @views() -> (memref<3x4xi16>, memref<2xi16>, i16) {
  %c0 = arith.constant 0 : index
  %c2 = arith.constant 2 : index
  %grid = memref.get_global @grid : memref<3x4xi16>
  %column = memref.subview %grid[0, 1] [2, 1] [2, 1] : memref<3x4xi16> to memref<2xi16, strided<[8], offset: 1>>
  %bytes = memref.get_global @bytes : memref<6xi8>
  %words = memref.view %bytes[%c2][] : memref<6xi8> to memref<2xi16>
  memref.copy %words, %column : memref<2xi16> to memref<2xi16, strided<[8], offset: 1>>
  %hundred = arith.constant 100 : i16
  %old = memref.atomic_rmw addi %hundred, %grid[%c2, %c0] : (i16, memref<3x4xi16>) -> i16
  return %grid, %words, %old : memref<3x4xi16>, memref<2xi16>, i16
}

func.func @slices() -> (tensor<3x4xindex>, tensor<2x2xindex>, tensor<2x3xindex>) {
  %counted = tensor.generate {
  ^bb0(%i: index):
    tensor.yield %i : index
  } : tensor<6xindex>
  %rows = tensor.expand_shape %counted [[0, 1]] output_shape [2, 3] : tensor<6xindex> into tensor<2x3xindex>
  %framed = tensor.pad %rows low[1, 0] high[0, 1] {
  ^bb0(%i: index, %j: index):
    %nine = arith.constant 9 : index
    tensor.yield %nine : index
  } : tensor<2x3xindex> to tensor<3x4xindex>
  %places = arith.constant dense<[[2], [0]]> : tensor<2x1xi32>
  %columns = tensor.gather %rows[%places] gather_dims([1]) : (tensor<2x3xindex>, tensor<2x1xi32>) -> tensor<2x2xindex>
  %changed = tensor.insert_slice %columns into %framed[0, 0] [2, 2] [2, 3] : tensor<2x2xindex> into tensor<3x4xindex>
  return %changed, %columns, %rows : tensor<3x4xindex>, tensor<2x2xindex>, tensor<2x3xindex>
}

func.func @threads() -> (tensor<4xindex>, index) {
  %c1 = arith.constant 1 : index
  %c5 = arith.constant 5 : index
  %zeros = arith.constant dense<0> : tensor<4xindex>
  %odd = scf.forall (%i) = (1) to (4) step (2) shared_outs(%out = %zeros) -> tensor<4xindex> {
    %part = tensor.from_elements %i : tensor<1xindex>
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %part into %out[%i] [1] [1] : tensor<1xindex> into tensor<4xindex>
    }
  }
  %factorial = scf.parallel (%i) = (%c1) to (%c5) step (%c1) init (%c1) -> index {
    scf.reduce(%i : index) {
    ^bb0(%a: index, %b: index):
      %product = arith.muli %a, %b : index
      scf.reduce.return %product : index
    }
  }
  return %odd, %factorial : tensor<4xindex>, index
}

func.func @turn(%z: complex<f64>, %flip: i1) -> (complex<f64>, i1) {
  %i = complex.constant [0.0, 1.0] : complex<f64>
  %turned = complex.mul %z, %i : complex<f64>
  %result = arith.select %flip, %turned, %z : complex<f64>
  return %result, %flip : complex<f64>, i1
}

func.func @empty_rows() -> tensor<2x0xf32> {
  %rows = tensor.empty() : tensor<2x0xf32>
  return %rows : tensor<2x0xf32>
}

func.func @spaced(%m: memref<2xf32, strided<[2], offset: 1>>) -> (index, index, memref<2xf32, strided<[2], offset: 1>>) {
  %base, %offset, %size, %stride = memref.extract_strided_metadata %m : memref<2xf32, strided<[2], offset: 1>> -> memref<f32>, index, index, index
  return %offset, %stride, %m : index, index, memref<2xf32, strided<[2], offset: 1>>
}

func.func @flatten(%m: memref<2x?x3xf32>) -> memref<?xf32> {
  %flat = memref.collapse_shape %m [[0, 1, 2]] : memref<2x?x3xf32> into memref<?xf32>
  return %flat : memref<?xf32>
}
