// c = a * b for 16 by 16 matrices, in tiles of 4 by 4 that a workgroup shares.
!tile = memref<4x4xf32, #gpu.address_space<workgroup>>
gpu.module @kernels {
  gpu.func @main(%a: memref<16x16xf32>, %b: memref<16x16xf32>, %c: memref<16x16xf32>) workgroup(%left: !tile, %right: !tile)
      kernel attributes {known_block_size = array<i32: 4, 4, 1>} {
    %x = gpu.thread_id x
    %y = gpu.thread_id y
    %column = gpu.global_id x
    %row = gpu.global_id y
    %zero = arith.constant 0.0 : f32
    %total = affine.for %k = 0 to 16 step 4 iter_args(%sum = %zero) -> f32 {
      %from_a = affine.load %a[%row, %k + %x] : memref<16x16xf32>
      %from_b = affine.load %b[%k + %y, %column] : memref<16x16xf32>
      memref.store %from_a, %left[%y, %x] : !tile
      memref.store %from_b, %right[%y, %x] : !tile
      gpu.barrier
      %more = affine.for %i = 0 to 4 iter_args(%partial = %sum) -> f32 {
        %l = affine.load %left[%y, %i] : !tile
        %r = affine.load %right[%i, %x] : !tile
        %product = arith.mulf %l, %r : f32
        %next = arith.addf %partial, %product : f32
        affine.yield %next : f32
      }
      gpu.barrier
      affine.yield %more : f32
    }
    memref.store %total, %c[%row, %column] : memref<16x16xf32>
    gpu.return
  }
}
