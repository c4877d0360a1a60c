// Buffers, their views, and the ways that they go into and out of a function.
memref.global "private" constant @table : memref<2x3xi32> = dense<[[1, 2, 3], [4, 5, 6]]>
memref.global "private" @counter : memref<i32> = dense<5>

func.func private @show(%m: memref<?x?xi32, strided<[?, ?], offset: ?>>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %rows = memref.dim %m, %c0 : memref<?x?xi32, strided<[?, ?], offset: ?>>
  %columns = memref.dim %m, %c1 : memref<?x?xi32, strided<[?, ?], offset: ?>>
  affine.for %i = 0 to %rows {
    affine.for %j = 0 to %columns {
      %x = affine.load %m[%i, %j] : memref<?x?xi32, strided<[?, ?], offset: ?>>
      vector.print %x : i32 punctuation <comma>
    }
    vector.print
  }
  return
}

func.func private @make(%rows: index) -> (memref<*xi32>, index) {
  %m = memref.alloc(%rows) {alignment = 64} : memref<?x6xi32>
  linalg.generic {indexing_maps = [affine_map<(i, j) -> (i, j)>], iterator_types = ["parallel", "parallel"]} outs(%m : memref<?x6xi32>) {
  ^bb0(%old: i32):
    %i = linalg.index 0 : index
    %j = linalg.index 1 : index
    %position = affine.linearize_index [%i, %j] by (10) : index
    %new = arith.index_cast %position : index to i32
    linalg.yield %new : i32
  }
  %address = memref.extract_aligned_pointer_as_index %m : memref<?x6xi32> -> index
  %misaligned = affine.apply affine_map<(d0) -> (d0 mod 64)>(%address)
  %any = memref.cast %m : memref<?x6xi32> to memref<*xi32>
  return %any, %misaligned : memref<*xi32>, index
}

func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  %any, %misaligned = call @make(%c4) : (index) -> (memref<*xi32>, index)
  %rank = memref.rank %any : memref<*xi32>
  %width = memref.dim %any, %c1 : memref<*xi32>
  vector.print %rank : index
  vector.print %width : index
  %m = memref.cast %any : memref<*xi32> to memref<4x6xi32>

  %corner = memref.subview %m[1, %c1] [2, 3] [2, 2] : memref<4x6xi32> to memref<2x3xi32, strided<[12, 2], offset: ?>>
  %table = memref.get_global @table : memref<2x3xi32>
  memref.copy %table, %corner : memref<2x3xi32> to memref<2x3xi32, strided<[12, 2], offset: ?>>
  %turned = memref.transpose %m (i, j) -> (j, i) : memref<4x6xi32> to memref<6x4xi32, strided<[1, 6]>>
  %0 = memref.cast %turned : memref<6x4xi32, strided<[1, 6]>> to memref<?x?xi32, strided<[?, ?], offset: ?>>
  call @show(%0) : (memref<?x?xi32, strided<[?, ?], offset: ?>>) -> ()

  %flat = memref.collapse_shape %m [[0, 1]] : memref<4x6xi32> into memref<24xi32>
  %wide = memref.expand_shape %flat [[0, 1]] output_shape [2, 12] : memref<24xi32> into memref<2x12xi32>
  %1 = memref.cast %wide : memref<2x12xi32> to memref<?x?xi32, strided<[?, ?], offset: ?>>
  call @show(%1) : (memref<?x?xi32, strided<[?, ?], offset: ?>>) -> ()
  %diagonal = memref.reinterpret_cast %m to offset: [1], sizes: [1, %c4], strides: [1, 7] : memref<4x6xi32> to memref<1x?xi32, strided<[1, 7], offset: 1>>
  %2 = memref.cast %diagonal : memref<1x?xi32, strided<[1, 7], offset: 1>> to memref<?x?xi32, strided<[?, ?], offset: ?>>
  call @show(%2) : (memref<?x?xi32, strided<[?, ?], offset: ?>>) -> ()

  %product = memref.alloca() : memref<2x2xi32>
  %zero = arith.constant 0 : i32
  %columns = memref.subview %turned[0, 0] [3, 2] [1, 1] : memref<6x4xi32, strided<[1, 6]>> to memref<3x2xi32, strided<[1, 6]>>
  linalg.fill ins(%zero : i32) outs(%product : memref<2x2xi32>)
  linalg.matmul ins(%table, %columns : memref<2x3xi32>, memref<3x2xi32, strided<[1, 6]>>) outs(%product : memref<2x2xi32>)
  %3 = memref.cast %product : memref<2x2xi32> to memref<?x?xi32, strided<[?, ?], offset: ?>>
  call @show(%3) : (memref<?x?xi32, strided<[?, ?], offset: ?>>) -> ()

  %counter = memref.get_global @counter : memref<i32>
  %three = arith.constant 3 : i32
  %a = memref.atomic_rmw addi %three, %counter[] : (i32, memref<i32>) -> i32
  %b = memref.generic_atomic_rmw %counter[] : memref<i32> {
  ^bb0(%old: i32):
    %new = arith.muli %old, %a : i32
    memref.atomic_yield %new : i32
  }
  %sum = affine.parallel (%i) = (0) to (24) step (5) reduce ("addi") -> i32 {
    %x = affine.load %flat[%i] : memref<24xi32>
    affine.yield %x : i32
  }
  %c = memref.load %counter[] : memref<i32>
  %all = vector.from_elements %a, %b, %c, %sum : vector<4xi32>
  vector.print %all : vector<4xi32>
  memref.dealloc %m : memref<4x6xi32>
  return
}
