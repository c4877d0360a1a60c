// Each op of arith, index and math that is more than one instruction, at its edges.
func.func private @integers(%a: i32, %b: i32) {
  %0 = arith.ceildivsi %a, %b : i32
  %1 = arith.floordivsi %a, %b : i32
  %2 = arith.ceildivui %a, %b : i32
  %3 = arith.remsi %a, %b : i32
  %4, %5 = arith.mulsi_extended %a, %b : i32
  %6, %7 = arith.mului_extended %a, %b : i32
  %8, %carry = arith.addui_extended %a, %b : i32, i1
  %9 = arith.extui %carry : i1 to i32
  %10 = math.ctlz %a : i32
  %11 = math.cttz %a : i32
  %12 = math.absi %a : i32
  %13 = arith.maxui %a, %b : i32
  %all = vector.from_elements %0, %1, %2, %3, %4, %5, %7, %8, %9, %10, %11, %12, %13 : vector<13xi32>
  vector.print %all : vector<13xi32>
  %i = index.casts %a : i32 to index
  %j = arith.index_cast %b : i32 to index
  %k = index.floordivs %i, %j
  %narrow = index.casts %k : index to i16
  vector.print %narrow : i16
  %less = index.cmp ult(%i, %j)
  vector.print %less : i1
  return
}

func.func private @floats(%x: vector<4xf32>) {
  %0 = math.round %x : vector<4xf32>
  vector.print %0 : vector<4xf32>
  %1 = math.tanh %x : vector<4xf32>
  vector.print %1 : vector<4xf32>
  %2 = math.isfinite %x : vector<4xf32>
  vector.print %2 : vector<4xi1>
  %zero = arith.constant dense<0.0> : vector<4xf32>
  %3 = arith.maxnumf %x, %zero : vector<4xf32>
  %4 = math.rsqrt %3 : vector<4xf32>
  vector.print %4 : vector<4xf32>
  %5 = arith.cmpf ugt, %x, %zero : vector<4xf32>
  %6 = arith.select %5, %zero, %x : vector<4xi1>, vector<4xf32>
  %7 = arith.extf %6 : vector<4xf32> to vector<4xf64>
  vector.print %7 : vector<4xf64>
  return
}

func.func @main() {
  %seven = arith.constant 7 : i32
  %minus_seven = arith.constant -7 : i32
  %two = arith.constant 2 : i32
  %minus_two = arith.constant -2 : i32
  %zero = arith.constant 0 : i32
  call @integers(%seven, %two) : (i32, i32) -> ()
  call @integers(%minus_seven, %two) : (i32, i32) -> ()
  call @integers(%seven, %minus_two) : (i32, i32) -> ()
  call @integers(%minus_seven, %minus_two) : (i32, i32) -> ()
  call @integers(%zero, %minus_two) : (i32, i32) -> ()
  %x = arith.constant dense<[2.5, -0.5, 0.25, 0x7F800000]> : vector<4xf32>
  %print = func.constant @floats : (vector<4xf32>) -> ()
  func.call_indirect %print(%x) : (vector<4xf32>) -> ()
  %power = math.ipowi %minus_two, %seven : i32
  vector.print %power : i32
  %fraction = math.ipowi %seven, %minus_two : i32
  vector.print %fraction : i32
  %half = arith.constant 0.5 : f32
  %eighth = math.fpowi %half, %minus_two : f32, i32
  vector.print %eighth : f32
  vector.print str "100% \22done\22\n"
  return
}
