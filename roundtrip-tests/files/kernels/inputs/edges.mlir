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

  // What lies outside a vector is poison, and so is all that is computed from it. That is harmless until it is used.
  %c2 = arith.constant 2 : index
  %steps = vector.step : vector<6xindex>
  %lane = vector.extract %steps[%id] : index from vector<6xindex>
  %changed = vector.insert %c0, %steps[%id] : index into vector<6xindex>
  %again = vector.extract %changed[%lane] : index from vector<6xindex>
  %sum = affine.apply affine_map<()[s0, s1] -> (s0 * 3 + s1)>()[%lane, %again]
  %digits:2 = affine.delinearize_index %sum into (4) : index, index
  %turned = affine.linearize_index [%digits#1, %digits#0] by (4) : index
  %mask = vector.create_mask %turned : vector<4xi1>
  %last = vector.extract %mask[3] : i1 from vector<4xi1>
  %picked = arith.extui %last : i1 to i32
  %c6 = arith.constant 6 : index
  %is_inside = arith.cmpi ult, %id, %c6 : index
  scf.if %is_inside {
    memref.store %picked, %out[%id, %c2] : memref<16x32xi32>
  }

  %c3 = arith.constant 3 : index
  %column = memref.subview %in[%id, 1] [1, 1] [1, 1] : memref<16x2xi32> to memref<1xi32, strided<[2], offset: ?>>
  %base, %offset, %size, %stride = memref.extract_strided_metadata %column
    : memref<1xi32, strided<[2], offset: ?>> -> memref<i32>, index, index, index
  %rebuilt = memref.reinterpret_cast %base to offset: [%offset], sizes: [%size], strides: [%stride]
    : memref<i32> to memref<?xi32, strided<[?], offset: ?>>
  %b = memref.load %rebuilt[%c0] : memref<?xi32, strided<[?], offset: ?>>
  memref.store %b, %out[%id, %c3] : memref<16x32xi32>
  return
}
