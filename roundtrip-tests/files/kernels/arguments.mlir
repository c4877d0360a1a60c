// RUN: koine opt %s --convert-gpu-to-core
// RUN: koine reflect %s

module attributes {gpu.container_module} {
  gpu.module @kernels {
    gpu.func @scale(
      %matrix: memref<?x?xf32>,
      %row: memref<?xf32, strided<[?], offset: ?>> {spirv.interface_var_abi = #spirv.interface_var_abi<(1, 3)>},
      %factor: f32 {spirv.interface_var_abi = #spirv.interface_var_abi<(0, 2), Uniform>}
    ) kernel attributes {spirv.entry_point_abi = #spirv.entry_point_abi<workgroup_size = [8, 2, 1]>} {
      %i = gpu.global_id y
      %j = gpu.global_id x
      %x = memref.load %row[%j] : memref<?xf32, strided<[?], offset: ?>>
      %y = arith.mulf %x, %factor : f32
      memref.store %y, %matrix[%i, %j] : memref<?x?xf32>
      gpu.return
    }
  }
  func.func @host(%t: tensor<4xf32>) {
    return
  }
}
