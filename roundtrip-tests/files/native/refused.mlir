// RUN: not koine translate %s --to=ll

func.func @tensor_parameter(%t: tensor<4xf32>) {
  return
}

func.func @tensor_value() {
  %0 = tensor.empty() : tensor<4xf32>
  return
}

func.func @matrix(%x: f32) {
  %0 = vector.broadcast %x : f32 to vector<2x2xf32>
  return
}

func.func @layout(%m: memref<4xf32, affine_map<(i) -> (i mod 2)>>) {
  return
}

func.func @device() {
  gpu.barrier
  return
}

func.func @"zero\00byte"() {
  return
}

func.func @_mlir_ciface_twice() {
  return
}

func.func @twice() attributes {llvm.emit_c_interface} {
  return
}
