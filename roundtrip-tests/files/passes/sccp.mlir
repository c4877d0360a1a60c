// RUN: koine opt %s --sccp
func.func private @always_three(%x: i32) -> i32 {
  %0 = arith.muli %x, %x : i32
  return %0 : i32
}

func.func private @varying(%x: i32) -> i32 {
  %0 = arith.muli %x, %x : i32
  return %0 : i32
}

func.func @calls() -> (i32, i32) {
  %three = arith.constant 3 : i32
  %0 = call @always_three(%three) : (i32) -> i32
  %1 = call @varying(%three) : (i32) -> i32
  %2 = call @varying(%0) : (i32) -> i32
  return %0, %2 : i32, i32
}

// The value would change only on an edge that it rules out itself.
func.func @optimistic(%c: i1, %other: i32) -> i32 {
  %one = arith.constant 1 : i32
  cf.br ^loop(%one : i32)
^loop(%x: i32):
  %same = arith.cmpi eq, %x, %one : i32
  cf.cond_br %same, ^next(%x : i32), ^next(%other : i32)
^next(%y: i32):
  cf.cond_br %c, ^loop(%y : i32), ^end
^end:
  return %y : i32
}

func.func @regions(%n: index) -> (i32, index) {
  %one = arith.constant 1 : i32
  %0:2 = scf.for %i = %n to %n step %n iter_args(%x = %one, %last = %n) -> (i32, index) {
    %1 = arith.muli %x, %x : i32
    scf.yield %1, %i : i32, index
  }
  return %0#0, %0#1 : i32, index
}
