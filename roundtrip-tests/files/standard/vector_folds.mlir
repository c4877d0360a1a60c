// RUN: koine opt %s --canonicalize --cse

func.func @constants() -> (i32, i32, vector<2xi32>, vector<4xi1>) {
  %one = arith.constant 1 : index
  %three = arith.constant 3 : i32
  %nine = arith.constant 9 : i32
  %spread = vector.broadcast %three : i32 to vector<4xi32>
  %changed = vector.insert %nine, %spread[%one] : i32 into vector<4xi32>
  %square = vector.shape_cast %changed : vector<4xi32> to vector<2x2xi32>
  %lane = vector.extract %square[0, 1] : i32 from vector<2x2xi32>
  %sum = vector.reduction <add>, %changed, %nine : vector<4xi32> into i32
  %picked = vector.shuffle %changed, %spread [1, 7] : vector<4xi32>, vector<4xi32>
  %mask = vector.create_mask %one : vector<4xi1>
  return %lane, %sum, %picked, %mask : i32, i32, vector<2xi32>, vector<4xi1>
}

func.func @of_each_other(%x: f32, %y: f32, %a: vector<2x4xf32>, %i: index) -> (f32, f32, f32, f32, vector<2x4xf32>) {
  %spread = vector.broadcast %x : f32 to vector<4xf32>
  %changed = vector.insert %y, %spread[2] : f32 into vector<4xf32>
  %inserted = vector.extract %changed[2] : f32 from vector<4xf32>
  %other = vector.extract %changed[3] : f32 from vector<4xf32>
  %unknown = vector.extract %changed[%i] : f32 from vector<4xf32>
  %row = vector.extract %a[1] : vector<4xf32> from vector<2x4xf32>
  %lane = vector.extract %row[%i] : f32 from vector<4xf32>
  %turned = vector.transpose %a, [1, 0] : vector<2x4xf32> to vector<4x2xf32>
  %back = vector.transpose %turned, [1, 0] : vector<4x2xf32> to vector<2x4xf32>
  return %inserted, %other, %unknown, %lane, %back : f32, f32, f32, f32, vector<2x4xf32>
}

// What is masked is neither folded, nor taken for the same op without a mask.
func.func @masked(%mask: vector<2xi1>, %v: vector<2xi32>) -> (i32, i32, i32) {
  %both = arith.constant dense<[1, 2]> : vector<2xi32>
  %0 = vector.mask %mask { vector.reduction <add>, %both : vector<2xi32> into i32 } : vector<2xi1> -> i32
  %1 = vector.reduction <add>, %v : vector<2xi32> into i32
  %2 = vector.mask %mask { vector.reduction <add>, %v : vector<2xi32> into i32 } : vector<2xi1> -> i32
  return %0, %1, %2 : i32, i32, i32
}
