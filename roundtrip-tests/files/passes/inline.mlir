// RUN: koine opt %s --inline
// RUN: koine opt %s --inline="max-callee-size=1 default-pipeline="
func.func private @twice(%x: i32) -> i32 {
  %0 = arith.addi %x, %x : i32
  return %0 : i32
}

func.func private @pick(%c: i1, %x: i32, %y: i32) -> i32 {
  cf.cond_br %c, ^first, ^second
^first:
  return %x : i32
^second:
  %0 = call @twice(%y) : (i32) -> i32
  return %0 : i32
}

func.func private @forever(%x: i32) -> i32 {
  %0 = call @forever(%x) : (i32) -> i32
  return %0 : i32
}

func.func private @kept(%x: i32) -> i32 attributes {no_inline} {
  return %x : i32
}

func.func private @as_value(%x: i32) -> i32 {
  return %x : i32
}

func.func @main(%c: i1, %x: i32) -> (i32, (i32) -> i32) {
  %0 = call @twice(%x) : (i32) -> i32
  %1 = call @pick(%c, %0, %x) : (i1, i32, i32) -> i32
  // This region must stay one block.
  %2 = scf.if %c -> i32 {
    %6 = func.call @pick(%c, %1, %x) : (i1, i32, i32) -> i32
    scf.yield %6 : i32
  } else {
    scf.yield %1 : i32
  }
  %3 = call @forever(%2) : (i32) -> i32
  %4 = call @kept(%3) : (i32) -> i32
  %5 = call @as_value(%4) : (i32) -> i32
  %f = constant @as_value : (i32) -> i32
  return %5, %f : i32, (i32) -> i32
}

func.func private @fill_scratch(memref<1024xi32>)

func.func private @with_scratch() {
  %scratch = memref.alloca() : memref<1024xi32>
  func.call @fill_scratch(%scratch) : (memref<1024xi32>) -> ()
  return
}

// A copy in the loop would take more of the stack on every trip.
func.func @scratch_in_a_loop(%from: index, %to: index, %step: index) {
  func.call @with_scratch() : () -> ()
  scf.for %i = %from to %to step %step {
    func.call @with_scratch() : () -> ()
  }
  return
}
