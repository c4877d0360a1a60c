// RUN: koine opt %s --remove-dead-values
func.func private @inner(%used: i32, %unused: i32 {test.note}) -> (i32, i32) {
  %0 = arith.addi %used, %used : i32
  %1 = arith.muli %unused, %unused : i32
  return %0, %1 : i32, i32
}

func.func private @outer(%a: i32, %b: i32) -> (i32, i32) {
  %0:2 = call @inner(%a, %b) : (i32, i32) -> (i32, i32)
  return %0#0, %0#1 : i32, i32
}

func.func @public(%n: index, %a: i32, %b: i32) -> i32 {
  %0:2 = scf.for %i = %n to %n step %n iter_args(%cycle = %b, %x = %a) -> (i32, i32) {
    %1 = arith.addi %cycle, %b : i32
    %2:2 = func.call @outer(%x, %b) : (i32, i32) -> (i32, i32)
    scf.yield %1, %2#0 : i32, i32
  }
  return %0#1 : i32
}
