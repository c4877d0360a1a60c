func.func @options(%n: index, %m: memref<?x?xf32>, %t: memref<1xi32>, %f: f32, %w: memref<4xf32, 2>) {
  %c = arith.constant 0 : index
  %0 = affine.linearize_index disjoint [%n, %n] by (4, %n) : index
  %1 = affine.linearize_index [%n, %n] by (4) : index
  %2:2 = affine.delinearize_index %n into (%n, 2) : index, index
  affine.for %i = max affine_map<(d0)[s0] -> (d0, s0)>(%n)[%n] to affine_map<(d0) -> (d0)>(%n) step 2 {
    affine.prefetch %m[%i, %i + symbol(%n)], write, locality<3>, instr {foo} : memref<?x?xf32>
    affine.dma_start %m[%i, 0], %w[%i], %t[0], %n, %n, %c : memref<?x?xf32>, memref<4xf32, 2>, memref<1xi32>
    affine.dma_wait %t[0], %n : memref<1xi32>
    %v = affine.vector_load %m[%i, 0] {foo} : memref<?x?xf32>, vector<4xf32>
    affine.vector_store %v, %m[%i, 0] {foo} : memref<?x?xf32>, vector<4xf32>
    %x = affine.min affine_map<(d0)[s0] -> (d0, s0)>(%n)[%n] {foo}
    %y = affine.apply affine_map<()[s0] -> (s0)>()[%n] {foo}
  } {foo}
  %r = affine.for %i = %n to 4 iter_args(%a = %f) -> f32 {
    affine.yield %a : f32
  }
  %p = affine.parallel (%i, %j) = (max(0, %n), symbol(%n)) to (min(4, %n, symbol(%c)), %n + 1) step (2, 1) reduce ("addf") -> f32 {
    affine.yield %f : f32
  } {foo}
  affine.parallel () = () to () {
  }
  %q = affine.if affine_set<(d0)[s0] : (d0 - s0 >= 0)>(%n)[%n] -> f32 {
    affine.yield %f : f32
  } else {
    affine.yield %f : f32
  } {foo}
  return
}

func.func @plain(%n: index, %m: memref<8x?xf32>, %cell: memref<f32>) {
  %pair:2 = affine.delinearize_index %n into (4) : index, index
  affine.for %i = -2 to %n {
    %j = affine.apply affine_map<(d0)[s0] -> (d0 floordiv 2 + s0 mod 3)>(%i)[%n]
    %k = affine.max affine_map<(d0) -> (0, d0 ceildiv 4)>(%j)
    affine.for %l = 0 to min affine_map<(d0) -> (d0 + 1, 8)>(%i) {
      %x = affine.load %m[(%l + 1) mod 8, %j * 2 - symbol(%n)] : memref<8x?xf32>
      affine.store %x, %m[%pair#0, -%i + %l] : memref<8x?xf32>
      affine.if affine_set<(d0, d1) : (d0 - d1 == 0, d0 >= 0)>(%i, %l) {
        affine.store %x, %cell[] : memref<f32>
      }
      affine.prefetch %m[%l, 0], read, locality<0>, data : memref<8x?xf32>
    }
  }
  return
}
