// RUN: koine opt %s --canonicalize

func.func @wraps() -> (i8, i8, i1, i64) {
  %max = arith.constant 127 : i8
  %two = arith.constant 2 : i8
  %sum = arith.addi %max, %two : i8
  %product = arith.muli %max, %max : i8
  %true = arith.constant true
  %carry = arith.addi %true, %true : i1
  %least = arith.constant -9223372036854775808 : i64
  %size = math.absi %least : i64
  return %sum, %product, %carry, %size : i8, i8, i1, i64
}

func.func @rounds() -> (i32, i32, i32, i32, i32) {
  %a = arith.constant -7 : i32
  %b = arith.constant 2 : i32
  %toward_zero = arith.divsi %a, %b : i32
  %down = arith.floordivsi %a, %b : i32
  %up = arith.ceildivsi %a, %b : i32
  %left = arith.remsi %a, %b : i32
  %unsigned = arith.ceildivui %a, %b : i32
  return %toward_zero, %down, %up, %left, %unsigned : i32, i32, i32, i32, i32
}

// Each of these is undefined or poison, and stays.
func.func @stays() -> (i8, i8, i8) {
  %zero = arith.constant 0 : i8
  %least = arith.constant -128 : i8
  %minus = arith.constant -1 : i8
  %eight = arith.constant 8 : i8
  %by_zero = arith.remui %eight, %zero : i8
  %overflow = arith.divsi %least, %minus : i8
  %too_far = arith.shli %minus, %eight : i8
  return %by_zero, %overflow, %too_far : i8, i8, i8
}

func.func @poison(%x: i32, %c: i1) -> (i32, i32) {
  %poison = ub.poison : i32
  %one = arith.constant 1 : i32
  %sum = arith.addi %poison, %one : i32
  %either = arith.select %c, %poison, %x : i32
  return %sum, %either : i32, i32
}

func.func @wide_results() -> (i8, i8, i8, i8, i1) {
  %a = arith.constant -56 : i8
  %b = arith.constant 100 : i8
  %signed:2 = arith.mulsi_extended %a, %b : i8
  %unsigned:2 = arith.mului_extended %a, %b : i8
  %sum:2 = arith.addui_extended %a, %b : i8, i1
  return %signed#0, %signed#1, %unsigned#1, %sum#0, %sum#1 : i8, i8, i8, i8, i1
}

func.func @laws(%x: i32, %y: i32) -> (i32, i32, i32, i32, i32, i1) {
  %zero = arith.constant 0 : i32
  %three = arith.constant 3 : i32
  %kept = arith.ori %zero, %x : i32
  %cancelled = arith.xori %x, %x : i32
  %sum = arith.addi %x, %y : i32
  %undone = arith.subi %sum, %y : i32
  %shifted = arith.subi %three, %x : i32
  %again = arith.addi %shifted, %three overflow<nsw> : i32
  %triple = arith.muli %x, %three : i32
  %nine_times = arith.muli %three, %triple : i32
  %less = arith.cmpi slt, %three, %x : i32
  return %kept, %cancelled, %undone, %again, %nine_times, %less : i32, i32, i32, i32, i32, i1
}

func.func @casts(%byte: i8, %i: index) -> (i8, i16, index) {
  %wide = arith.extsi %byte : i8 to i32
  %back = arith.trunci %wide : i32 to i8
  %half = arith.trunci %wide : i32 to i16
  // This one loses bits, so it is not undone.
  %narrow = arith.index_cast %i : index to i16
  %lossy = arith.index_cast %narrow : i16 to index
  return %back, %half, %lossy : i8, i16, index
}

func.func @lanes() -> vector<3xi1> {
  %each = arith.constant dense<[1, -2, 3]> : vector<3xi32>
  %all = arith.constant dense<2> : vector<3xi32>
  %above = arith.cmpi ugt, %each, %all : vector<3xi32>
  return %above : vector<3xi1>
}

// The second quotient depends on the width of an index.
func.func @indices() -> (index, index) {
  %large = index.constant 4294967296
  %nine = index.constant 9
  %two = index.constant 2
  %small = index.divu %nine, %two
  %unknown = index.divu %large, %two
  return %small, %unknown : index, index
}
