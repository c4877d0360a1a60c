// RUN: koine opt --inline --symbol-dce
func.func private @magnitude(%x: i32, %is_negative: i1) -> i32 {
  demo.branch_if %is_negative, ^flip, ^keep
^give:
  return %flipped : i32
^flip:
  %flipped = demo.negate %x : i32
  demo.branch ^give
^keep:
  return %x : i32
}
func.func @f(%a: i32, %c: i1) -> i32 {
  %size = call @magnitude(%a, %c) : (i32, i1) -> i32
  %twice = demo.add %size, %size : i32
  return %twice : i32
}
