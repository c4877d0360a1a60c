// Like values.mlir, with vectors that are longer than a GPU's own.
func.func private @compute(%in: memref<16x2xi32>, %out: memref<16x32xi32>, %id: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %c8 = arith.constant 8 : index
  %c16 = arith.constant 16 : index
  %c24 = arith.constant 24 : index
  %a = memref.load %in[%id, %c0] : memref<16x2xi32>
  %b = memref.load %in[%id, %c1] : memref<16x2xi32>
  %lane = affine.apply affine_map<(d0) -> (d0 mod 8)>(%id)
  %primes = arith.constant dense<[2, 3, 5, 7, 11, 13, 17, 19]> : vector<8xi32>
  %column = vector.transfer_read %in[%id, %c0], %b {permutation_map = affine_map<(i, j) -> (i)>} : memref<16x2xi32>, vector<8xi32>

  %total = scf.for %round = %c0 to %c3 step %c1 iter_args(%sum = %column) -> vector<8xi32> {
    %product = arith.muli %sum, %primes : vector<8xi32>
    %next = vector.insert %b, %product[%lane] : i32 into vector<8xi32>
    scf.yield %next : vector<8xi32>
  }
  vector.store %total, %out[%id, %c0] : memref<16x32xi32>, vector<8xi32>

  %floats = arith.sitofp %column : vector<8xi32> to vector<8xf32>
  %fused = vector.fma %floats, %floats, %floats : vector<8xf32>
  %whole = arith.fptosi %fused : vector<8xf32> to vector<8xi32>
  %is_less = arith.cmpi slt, %column, %primes : vector<8xi32>
  %spread = vector.broadcast %a : i32 to vector<8xi32>
  %chosen = arith.select %is_less, %spread, %whole : vector<8xi1>, vector<8xi32>
  %mask = vector.create_mask %lane : vector<8xi1>
  vector.maskedstore %out[%id, %c8], %mask, %chosen : memref<16x32xi32>, vector<8xi1>, vector<8xi32>

  %halves = vector.bitcast %total : vector<8xi32> to vector<16xi16>
  %even, %odd = vector.deinterleave %halves : vector<16xi16> -> vector<8xi16>
  %swapped = vector.interleave %odd, %even : vector<8xi16> -> vector<16xi16>
  %turned = vector.bitcast %swapped : vector<16xi16> to vector<8xi32>
  vector.store %turned, %out[%id, %c16] : memref<16x32xi32>, vector<8xi32>

  %picked = vector.extract %total[%lane] : i32 from vector<8xi32>
  %greatest = vector.reduction <maxsi>, %total : vector<8xi32> into i32
  %pair = vector.from_elements %picked, %greatest : vector<2xi32>
  %steps = vector.step : vector<6xindex>
  %numbers = arith.index_cast %steps : vector<6xindex> to vector<6xi32>
  %last = vector.shuffle %pair, %numbers [0, 1, 7, 6, 5, 4, 3, 2] : vector<2xi32>, vector<6xi32>
  vector.store %last, %out[%id, %c24] : memref<16x32xi32>, vector<8xi32>
  return
}
