// Like values.mlir, at the ends of what numbers and vectors hold.
func.func private @compute(%in: memref<16x2xi32>, %out: memref<16x32xi32>, %id: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %a = memref.load %in[%id, %c0] : memref<16x2xi32>
  %one = arith.constant 1 : i32

  // After 100 the counter would wrap to -106.
  %from = arith.constant 0 : i8
  %to = arith.constant 120 : i8
  %step = arith.constant 50 : i8
  %narrow = scf.for %i = %from to %to step %step iter_args(%trips = %a) -> i32 : i8 {
    %more = arith.addi %trips, %one : i32
    scf.yield %more : i32
  }
  memref.store %narrow, %out[%id, %c0] : memref<16x32xi32>
  %wide = affine.for %i = 2147483640 to 2147483647 step 5 iter_args(%trips = %a) -> i32 {
    %more = arith.addi %trips, %one : i32
    affine.yield %more : i32
  }
  memref.store %wide, %out[%id, %c1] : memref<16x32xi32>
  return
}
