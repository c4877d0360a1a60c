memref.global "private" constant @table : memref<2xf32> = dense<[1.0, 2.0]> {alignment = 16}
memref.global @scratch : memref<4x4xi8, 3> = uninitialized
memref.global "private" @elsewhere : memref<i32>

func.func @buffers(%n: index) {
  %table = memref.get_global @table : memref<2xf32>
  %heap = memref.alloc(%n) {alignment = 64} : memref<?xf32>
  %shifted = memref.alloc()[%n] : memref<4xf32, affine_map<(i)[offset] -> (i + offset)>>
  %grown = memref.realloc %heap(%n) : memref<?xf32> to memref<?xf32>
  %fixed = memref.realloc %grown : memref<?xf32> to memref<8xf32>
  memref.dealloc %fixed : memref<8xf32>
  %kept = memref.alloca_scope -> index {
    %stack = memref.alloca() : memref<f32>
    memref.alloca_scope.return %n : index
  }
  memref.alloca_scope {
  }
  return
}

func.func @accesses(%m: memref<?x4xf32>, %tag: memref<1xi32>, %i: index) {
  %x = memref.load %m[%i, %i] {nontemporal = false} : memref<?x4xf32>
  memref.store %x, %m[%i, %i] {alignment = 4, nontemporal = true} : memref<?x4xf32>
  memref.copy %m, %m : memref<?x4xf32> to memref<?x4xf32>
  memref.prefetch %m[%i, %i], write, locality<2>, instr : memref<?x4xf32>
  %old = memref.atomic_rmw maximumf %x, %m[%i, %i] : (f32, memref<?x4xf32>) -> f32
  %older = memref.generic_atomic_rmw %m[%i, %i] : memref<?x4xf32> {
  ^bb0(%there: f32):
    %doubled = arith.addf %there, %there : f32
    memref.atomic_yield %doubled : f32
  }
  memref.dma_start %m[%i, %i], %m[%i, %i], %i, %tag[%i], %i, %i : memref<?x4xf32>, memref<?x4xf32>, memref<1xi32>
  memref.dma_wait %tag[%i], %i : memref<1xi32>
  return
}

func.func @views(%m: memref<?x4xf32>, %cube: memref<8x6x4xf32>, %bytes: memref<64xi8>, %shape: memref<1xindex>, %i: index) {
  %size = memref.dim %m, %i : memref<?x4xf32>
  %any = memref.cast %m : memref<?x4xf32> to memref<*xf32>
  %rank = memref.rank %any : memref<*xf32>
  %parts:6 = memref.extract_strided_metadata %m : memref<?x4xf32> -> memref<f32>, index, index, index, index, index
  %address = memref.extract_aligned_pointer_as_index %m : memref<?x4xf32> -> index
  %far = memref.memory_space_cast %m : memref<?x4xf32> to memref<?x4xf32, 1>
  %aligned = memref.assume_alignment %m, 16 : memref<?x4xf32>
  %apart:2 = memref.distinct_objects %m, %cube : memref<?x4xf32>, memref<8x6x4xf32>
  %row = memref.subview %cube[%i, 2, 0] [1, 2, 4] [1, 2, 1] : memref<8x6x4xf32> to memref<2x4xf32, strided<[8, 1], offset: ?>>
  %block = memref.subview %cube[1, 0, 0] [2, 6, 4] [2, 1, 1] : memref<8x6x4xf32> to memref<2x6x4xf32, strided<[48, 4, 1], offset: 24>>
  %flat = memref.collapse_shape %block [[0], [1, 2]] : memref<2x6x4xf32, strided<[48, 4, 1], offset: 24>> into memref<2x24xf32, strided<[48, 1], offset: 24>>
  %split = memref.expand_shape %m [[0, 1], [2]] output_shape [%i, 2, 4] : memref<?x4xf32> into memref<?x2x4xf32>
  %pairs = memref.expand_shape %row [[0], [1, 2]] output_shape [2, 2, 2] : memref<2x4xf32, strided<[8, 1], offset: ?>> into memref<2x2x2xf32, strided<[8, 2, 1], offset: ?>>
  %anew = memref.reinterpret_cast %m to offset: [2], sizes: [%i, 3], strides: [6, 2] : memref<?x4xf32> to memref<?x3xf32, strided<[6, 2], offset: 2>>
  %floats = memref.view %bytes[%i][%i] : memref<64xi8> to memref<?x2xf32>
  %turned = memref.transpose %m (i, j) -> (j, i) : memref<?x4xf32> to memref<4x?xf32, strided<[1, 4]>>
  %line = memref.reshape %m(%shape) : (memref<?x4xf32>, memref<1xindex>) -> memref<?xf32>
  return
}

func.func @unit_stride(%bytes: memref<64xi8>, %shape: memref<2xi32>, %i: index) {
  %start = memref.subview %bytes[0] [16] [1] : memref<64xi8> to memref<16xi8, strided<[1]>>
  %0 = memref.expand_shape %start [[0, 1]] output_shape [4, 4] : memref<16xi8, strided<[1]>> into memref<4x4xi8>
  %1 = memref.view %start[%i][] : memref<16xi8, strided<[1]>> to memref<4xf32>
  %2 = memref.reshape %start(%shape) : (memref<16xi8, strided<[1]>>, memref<2xi32>) -> memref<4x4xi8>
  return
}
