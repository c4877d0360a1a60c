// RUN: koine opt %s
// RUN: koine opt %s --print-style=mlir
// RUN: koine opt %s --canonicalize

!matrix = memref<8x8xf32>

// Subscripts would be read back with other inputs, so these stay generic until they are renumbered.
func.func @generic(%m: !matrix, %tag: memref<1xi32>, %i: index, %j: index) {
  %swapped = "affine.load"(%m, %i, %j) <{map = affine_map<(d0, d1) -> (d1, d0)>}> : (!matrix, index, index) -> f32
  "affine.store"(%swapped, %m, %i, %i) <{map = affine_map<(d0, d1) -> (d0, d1)>}> : (f32, !matrix, index, index) -> ()
  %unused = "affine.vector_load"(%m, %i, %j) <{map = affine_map<(d0, d1) -> (d0, 0)>}> : (!matrix, index, index) -> vector<2xf32>
  "affine.vector_store"(%unused, %m, %i, %i) <{map = affine_map<(d0)[s0] -> (d0, s0)>}> : (vector<2xf32>, !matrix, index, index) -> ()
  "affine.prefetch"(%m, %i, %i) <{isDataCache = true, isWrite = false, localityHint = 1 : i32, map = affine_map<(d0, d1) -> (d0, d1)>}> : (!matrix, index, index) -> ()
  "affine.dma_wait"(%tag, %i, %j, %j) {tag_map = affine_map<(d0, d1) -> (d1)>} : (memref<1xi32>, index, index, index) -> ()
  return
}

// Folding makes one value of two, and simplifying moves a symbol.
func.func @folded(%m: !matrix, %tag: memref<1xi32>, %x: f32, %n: index, %k: index) {
  %zero = arith.constant 0 : index
  %same = arith.addi %n, %zero : index
  affine.parallel (%i, %j) = (%n, %same) to (symbol(%same), symbol(%n)) {
    affine.store %x, %m[symbol(%k) + (%i + symbol(%n)), %j + %zero] : !matrix
  }
  affine.dma_start %m[%n, %same], %m[%same, symbol(%n)], %tag[0], %k : !matrix, !matrix, memref<1xi32>
  return
}

// Each bound is read by itself, so a value can be of both kinds.
func.func @both_kinds(%m: !matrix, %x: f32, %n: index) {
  affine.parallel (%i, %j) = (0, 0) to (%n, symbol(%n)) {
    affine.store %x, %m[%j, %i + %j] : !matrix
  }
  return
}
