// RUN: not koine opt %s

func.func @stretch(%v: vector<4xf32>, %m: memref<?x?xf32>, %i: index) {
  %0 = vector.broadcast %v : vector<4xf32> to vector<8xf32>
  return
}

func.func @position(%v: vector<4xf32>, %m: memref<?x?xf32>, %i: index) {
  %0 = vector.extract %v[4] : f32 from vector<4xf32>
  return
}

func.func @slice(%v: vector<4xf32>, %m: memref<?x?xf32>, %i: index) {
  %0 = vector.extract_strided_slice %v {offsets = [3], sizes = [2], strides = [1]} : vector<4xf32> to vector<2xf32>
  return
}

func.func @shuffle(%v: vector<4xf32>, %m: memref<?x?xf32>, %i: index) {
  %0 = vector.shuffle %v, %v [8] : vector<4xf32>, vector<4xf32>
  return
}

func.func @bits(%v: vector<4xf32>, %m: memref<?x?xf32>, %i: index) {
  %0 = vector.bitcast %v : vector<4xf32> to vector<4xi16>
  return
}

func.func @kind(%v: vector<4xf32>, %m: memref<?x?xf32>, %i: index) {
  %0 = vector.reduction <xor>, %v : vector<4xf32> into f32
  return
}

func.func @mask_size(%v: vector<4xf32>, %m: memref<?x?xf32>, %i: index) {
  %0 = vector.constant_mask [0, 2] : vector<2x4xi1>
  return
}

func.func @stride(%m: memref<?xf32, strided<[2]>>, %i: index) {
  %0 = vector.load %m[%i] : memref<?xf32, strided<[2]>>, vector<4xf32>
  return
}

func.func @repeated_write(%v: vector<4xf32>, %m: memref<?x?xf32>, %i: index) {
  vector.transfer_write %v, %m[%i, %i] {permutation_map = affine_map<(a, b) -> (0)>} : vector<4xf32>, memref<?x?xf32>
  return
}

func.func @masked(%v: vector<4xf32>, %k: vector<2xi1>) {
  %0 = vector.mask %k { vector.reduction <add>, %v : vector<4xf32> into f32 } : vector<2xi1> -> f32
  return
}

func.func @unmaskable(%v: vector<4xf32>, %k: vector<4xi1>) {
  %0 = vector.mask %k { arith.negf %v : vector<4xf32> } : vector<4xi1> -> vector<4xf32>
  return
}
