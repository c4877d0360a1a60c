// RUN: not koine opt %s --allow-unregistered-dialect
// Each line that ends in "wrong" has one mistake. No other line may be reported.

!broken = vector<4x> // wrong
!fine = vector<4xf32>

func.func @first(%a: f32, %b: !broken) -> f32 {
  %sum = core.ad %a, %a : f32 // wrong
  %twice = core.add %sum, %sum : f32
  %product = core.mul %twice %a : f32 // wrong
  return %product : f32
}

func.func @second(%x: i32, %y i32) { // wrong
  "test.use"(%x, %missing) : (i32, i32) -> () // wrong
  "test.region"() ({
  ^start(%inner: i3x): // wrong
    %local = "test.make"(%inner) {size = } : (i32) -> i32 // wrong
    "test.branch"(%local)[^strat] : (i32) -> () // wrong
  }) : () -> ()
  "test.long"() {
    first = [1, 2, // wrong
    second = 3
  } : () -> ()
  "test.use"(%local) : (i32) -> () // wrong
  return
}

func.func @third(%v: !fine) -> !fine {
  %same = core.add %v, %v : // wrong
  %other = core.add %same, %v : !fine
  return %v : f32 // wrong
}
