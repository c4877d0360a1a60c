// Vectors in registers, and on their way to and from memory.
memref.global "private" @grid : memref<3x5xf32> = dense<[[0., 1., 2., 3., 4.], [10., 11., 12., 13., 14.], [20., 21., 22., 23., 24.]]>

func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %pad = arith.constant -1.0 : f32
  %pads = vector.broadcast %pad : f32 to vector<4xf32>
  %grid = memref.get_global @grid : memref<3x5xf32>
  %mask = vector.create_mask %c3 : vector<4xi1>
  %offsets = arith.constant dense<[4, 0, 2, 1]> : vector<4xi32>

  %row = vector.load %grid[%c1, %c1] : memref<3x5xf32>, vector<4xf32>
  %end = vector.transfer_read %grid[%c0, %c3], %pad : memref<3x5xf32>, vector<4xf32>
  %column = vector.transfer_read %grid[%c0, %c1], %pad {permutation_map = affine_map<(i, j) -> (i)>} : memref<3x5xf32>, vector<4xf32>
  %some = vector.gather %grid[%c1, %c0] [%offsets], %mask, %pads : memref<3x5xf32>, vector<4xi32>, vector<4xi1>, vector<4xf32> into vector<4xf32>
  %first = vector.maskedload %grid[%c0, %c0], %mask, %pads : memref<3x5xf32>, vector<4xi1>, vector<4xf32> into vector<4xf32>
  vector.print %end : vector<4xf32>
  vector.print %column : vector<4xf32>
  vector.print %some : vector<4xf32>
  vector.print %first : vector<4xf32>
  vector.transfer_write %row, %grid[%c0, %c3] : vector<4xf32>, memref<3x5xf32>
  %odd = arith.constant dense<[false, true, false, true]> : vector<4xi1>
  vector.compressstore %grid[%c0, %c0], %odd, %column : memref<3x5xf32>, vector<4xi1>, vector<4xf32>
  %changed = vector.load %grid[%c0, %c0] : memref<3x5xf32>, vector<5xf32>
  vector.print %changed : vector<5xf32>

  %mixed = vector.shuffle %row, %changed [8, 0, 4] : vector<4xf32>, vector<5xf32>
  %inserted = vector.insert_strided_slice %mixed, %changed {offsets = [1], strides = [1]} : vector<3xf32> into vector<5xf32>
  vector.print %inserted : vector<5xf32>
  %zipped = vector.interleave %row, %end : vector<4xf32> -> vector<8xf32>
  %middle = vector.extract_strided_slice %zipped {offsets = [2], sizes = [4], strides = [1]} : vector<8xf32> to vector<4xf32>
  %fused = vector.fma %middle, %row, %pads : vector<4xf32>
  %replaced = vector.insert %pad, %fused[%c1] : f32 into vector<4xf32>
  vector.print %replaced : vector<4xf32>
  %sum = vector.reduction <add>, %row, %pad : vector<4xf32> into f32
  %least = vector.reduction <minimumf>, %row : vector<4xf32> into f32
  %lane = vector.extract %row[%c3] : f32 from vector<4xf32>
  %totals = vector.from_elements %sum, %least, %lane : vector<3xf32>
  vector.print %totals : vector<3xf32>
  %halves = vector.bitcast %offsets : vector<4xi32> to vector<8xi16>
  vector.print %halves : vector<8xi16>
  %steps = vector.step : vector<3xindex>
  vector.print %steps : vector<3xindex>
  return
}
