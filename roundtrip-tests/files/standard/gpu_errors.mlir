// RUN: not koine opt %s

module attributes {gpu.container_module} {
  gpu.module @kernels {
    gpu.func @gives() -> i32 kernel {
      %0 = arith.constant 0 : i32
      gpu.return %0 : i32
    }
    gpu.func @misplaced() workgroup(%m: memref<4xf32, #gpu.address_space<private>>) {
      gpu.return
    }
    gpu.func @takes(%x: f32) kernel {
      %0 = gpu.all_reduce xor %x {} : (f32) -> f32
      gpu.return
    }
  }
  func.func @missing(%n: index) {
    gpu.launch_func @kernels::@other blocks in (%n, %n, %n) threads in (%n, %n, %n)
    return
  }
  func.func @arguments(%n: index) {
    gpu.launch_func @kernels::@takes blocks in (%n, %n, %n) threads in (%n, %n, %n) args(%n : index)
    return
  }
}
