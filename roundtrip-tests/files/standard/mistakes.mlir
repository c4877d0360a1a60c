// RUN: not koine opt %s --split-input-file

func.func @f(%x: f32) {
  %0 = arith.addi %x, %x : f32
  return
}
// -----
func.func @f(%x: i32) {
  %0 = arith.cmpi less, %x, %x : i32
  return
}
// -----
func.func @f(%x: i32) {
  %0 = arith.extsi %x : i32 to i16
  return
}
// -----
func.func @f(%x: vector<4xi32>) {
  %0 = arith.sitofp %x : vector<4xi32> to vector<2xf32>
  return
}
// -----
func.func @f() {
  %0 = arith.constant 1 : ui8
  return
}
// -----
func.func @f(%n: index, %x: f32) {
  %0 = scf.for %i = %n to %n step %n iter_args(%y = %x) -> f32 {
    scf.yield %i : index
  }
  return
}
// -----
func.func @f(%c: i1) {
  %0 = scf.if %c -> i1 {
    scf.yield %c : i1
  }
  return
}
// -----
func.func @f(%n: index) {
  scf.index_switch %n case 1 {} case 1 {} default {}
  return
}
// -----
func.func @f(%n: i8) {
  cf.switch %n : i8, [default: ^next, 256: ^next]
^next:
  return
}
// -----
func.func @f(%m: memref<4x4xf32>, %i: index) {
  %0 = memref.load %m[%i] : memref<4x4xf32>
  return
}
// -----
func.func @f() {
  %0 = memref.alloc() : memref<?xf32>
  return
}
// -----
func.func @f(%m: memref<4x4xf32>) {
  %0 = memref.subview %m[1, 0] [2, 2] [1, 1] : memref<4x4xf32> to memref<2x2xf32>
  return
}
// -----
func.func @f(%m: memref<4x4xf32, strided<[8, 1]>>) {
  %0 = memref.collapse_shape %m [[0, 1]] : memref<4x4xf32, strided<[8, 1]>> into memref<16xf32, strided<[1]>>
  return
}
// -----
func.func @f() {
  %0 = memref.get_global @f : memref<f32>
  return
}
// -----
func.func @f(%t: tensor<4xf32>) {
  %0 = tensor.extract_slice %t[2] [2] [2] : tensor<4xf32> to tensor<2xf32>
  return
}
// -----
func.func @f(%t: tensor<6xf32>) {
  %0 = tensor.expand_shape %t [[0, 1]] output_shape [2, 2] : tensor<6xf32> into tensor<2x2xf32>
  return
}
// -----
func.func @f(%m: memref<4xindex>) {
  linalg.add ins(%m, %m : memref<4xindex>, memref<4xindex>) outs(%m : memref<4xindex>)
  return
}
// -----
func.func @f(%m: memref<1x1x1xf32>, %window: memref<1xf32>) {
  linalg.pooling_nwc_max_unsigned ins(%m, %window : memref<1x1x1xf32>, memref<1xf32>) outs(%m : memref<1x1x1xf32>)
  return
}
// -----
func.func @f(%x: ui8, %n: i32) {
  %0, %1 = gpu.shuffle xor %x, %n, %n : ui8
  return
}
// -----
func.func @f(%m: memref<32x32xi64>, %i: index) {
  %0 = gpu.subgroup_mma_load_matrix %m[%i, %i] {leadDimension = 32 : index} : memref<32x32xi64> -> !gpu.mma_matrix<16x16xf16, "AOp">
  return
}
// -----
func.func @f(%t: tensor<4x5xf32, "packed">, %at: tensor<3x1xi32>) {
  %0 = tensor.gather %t[%at] gather_dims([1]) : (tensor<4x5xf32, "packed">, tensor<3x1xi32>) -> tensor<3x4xf32>
  return
}
