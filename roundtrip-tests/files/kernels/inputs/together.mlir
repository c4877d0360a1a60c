// Eight threads exchange their values. Each has a row of results, and the last row is theirs together.
gpu.module @kernels {
  gpu.func @main(%in: memref<?xi32>, %out: memref<?x8xi32>, %bias: i32) kernel attributes {known_block_size = array<i32: 8, 1, 1>} {
    %c0 = arith.constant 0 : index
    %one = arith.constant 1 : i32
    %four = arith.constant 4 : i32
    %id = gpu.thread_id x
    %given = memref.load %in[%id] : memref<?xi32>
    %x = arith.addi %given, %bias : i32
    %swapped, %is_swapped = gpu.shuffle xor %x, %one, %four : i32
    %above, %has_above = gpu.shuffle up %x, %one, %four : i32
    %sum = gpu.all_reduce add %x {} : (i32) -> i32
    %pair = gpu.subgroup_reduce maxsi %x cluster(size = 2) : (i32) -> i32
    %rows = memref.dim %out, %c0 : memref<?x8xi32>
    %count = arith.index_cast %rows : index to i32
    affine.store %sum, %out[%id, 0] : memref<?x8xi32>
    affine.store %pair, %out[%id, 1] : memref<?x8xi32>
    affine.store %count, %out[%id, 2] : memref<?x8xi32>
    affine.if affine_set<(d0) : (3 - d0 >= 0)>(%id) {
      %valid = arith.extui %has_above : i1 to i32
      affine.store %swapped, %out[%id, 3] : memref<?x8xi32>
      affine.store %above, %out[%id, 4] : memref<?x8xi32>
      affine.store %valid, %out[%id, 5] : memref<?x8xi32>
    }
    %last = gpu.block_dim x
    %c1 = arith.constant 1 : index
    %0 = memref.atomic_rmw addi %x, %out[%last, %c0] : (i32, memref<?x8xi32>) -> i32
    %1 = memref.atomic_rmw mins %x, %out[%last, %c1] : (i32, memref<?x8xi32>) -> i32
    gpu.return
  }
}
