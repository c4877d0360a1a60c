// RUN: koine opt %s --lower-affine --cse

func.func @loops(%m: memref<?xf32>, %n: index, %x: f32) -> (f32, f32) {
  %sum = affine.for %i = 1 to min affine_map<()[s0] -> (s0 ceildiv 2, 8)>()[%n] step 2 iter_args(%partial = %x) -> f32 {
    %y = affine.load %m[%i mod 3] : memref<?xf32>
    affine.if affine_set<(d0)[s0] : (d0 - 1 >= 0, d0 - s0 == 0)>(%i)[%n] {
      affine.store %partial, %m[%i] : memref<?xf32>
    }
    affine.yield %y : f32
  }
  %greatest = affine.parallel (%i) = (0) to (%n) reduce ("maximumf") -> f32 {
    %y = affine.load %m[%i] : memref<?xf32>
    affine.yield %y : f32
  }
  return %sum, %greatest : f32, f32
}

func.func @accesses(%m: memref<?xf32>, %near: memref<4xf32, 1>, %tag: memref<1xi32>, %n: index) {
  %v = affine.vector_load %m[%n + 1] : memref<?xf32>, vector<4xf32>
  affine.vector_store %v, %m[%n] : memref<?xf32>, vector<4xf32>
  affine.prefetch %m[%n], read, locality<1>, data : memref<?xf32>
  affine.dma_start %m[%n], %near[0], %tag[0], %n : memref<?xf32>, memref<4xf32, 1>, memref<1xi32>
  affine.dma_wait %tag[0], %n : memref<1xi32>
  return
}
