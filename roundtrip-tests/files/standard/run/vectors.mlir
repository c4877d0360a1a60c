// RUN: koine run %s

func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %pad = arith.constant -1.0 : f32
  %m = arith.constant dense<[[1.0, 2.0, 3.0], [4.0, 5.0, 6.0]]> : vector<2x3xf32>
  %row = vector.extract %m[1] : vector<3xf32> from vector<2x3xf32>

  vector.print str "rearranged\n"
  %turned = vector.transpose %m, [1, 0] : vector<2x3xf32> to vector<3x2xf32>
  vector.print %turned : vector<3x2xf32>
  %flat = vector.shape_cast %turned : vector<3x2xf32> to vector<6xf32>
  %picked = vector.shuffle %flat, %row [5, 0, 6, 8] : vector<6xf32>, vector<3xf32>
  vector.print %picked : vector<4xf32>
  %even, %odd = vector.deinterleave %picked : vector<4xf32> -> vector<2xf32>
  %swapped = vector.interleave %odd, %even : vector<2xf32> -> vector<4xf32>
  vector.print %swapped : vector<4xf32>
  %corner = vector.extract_strided_slice %m {offsets = [0, 1], sizes = [2, 2], strides = [1, 1]} : vector<2x3xf32> to vector<2x2xf32>
  %patched = vector.insert_strided_slice %corner, %turned {offsets = [1, 0], strides = [1, 1]} : vector<2x2xf32> into vector<3x2xf32>
  vector.print %patched : vector<3x2xf32>
  %halves = vector.bitcast %odd : vector<2xf32> to vector<4xi16>
  vector.print %halves : vector<4xi16>

  vector.print str "combined\n"
  %zero = arith.constant dense<0.0> : vector<2x2xf32>
  %product = vector.contract {
      indexing_maps = [affine_map<(i, j, k) -> (i, k)>, affine_map<(i, j, k) -> (k, j)>, affine_map<(i, j, k) -> (i, j)>],
      iterator_types = ["parallel", "parallel", "reduction"]}
      %m, %turned, %zero : vector<2x3xf32>, vector<3x2xf32> into vector<2x2xf32>
  vector.print %product : vector<2x2xf32>
  %outer = vector.outerproduct %even, %row : vector<2xf32>, vector<3xf32>
  vector.print %outer : vector<2x3xf32>
  %most = vector.reduction <maxnumf>, %flat : vector<6xf32> into f32
  vector.print %most : f32

  vector.print str "memory\n"
  %buffer = memref.alloca() : memref<2x3xf32>
  vector.transfer_write %m, %buffer[%c0, %c0] {in_bounds = [true, true]} : vector<2x3xf32>, memref<2x3xf32>
  %past = vector.transfer_read %buffer[%c1, %c1], %pad : memref<2x3xf32>, vector<4xf32>
  vector.print %past : vector<4xf32>
  %column = vector.transfer_read %buffer[%c0, %c2], %pad {permutation_map = affine_map<(i, j) -> (i)>} : memref<2x3xf32>, vector<2xf32>
  vector.print %column : vector<2xf32>
  %mask = vector.create_mask %c2 : vector<3xi1>
  vector.maskedstore %buffer[%c0, %c0], %mask, %row : memref<2x3xf32>, vector<3xi1>, vector<3xf32>
  %first = vector.load %buffer[%c0, %c0] : memref<2x3xf32>, vector<3xf32>
  vector.print %first : vector<3xf32>
  %offsets = arith.constant dense<[2, 0, 1]> : vector<3xi32>
  %gathered = vector.gather %buffer[%c0, %c0] [%offsets], %mask, %row : memref<2x3xf32>, vector<3xi32>, vector<3xi1>, vector<3xf32> into vector<3xf32>
  vector.print %gathered : vector<3xf32>
  return
}
