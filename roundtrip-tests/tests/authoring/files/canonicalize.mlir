// RUN: koine opt --canonicalize
func.func @folds(%x: i32) -> (i32, i32, i32) {
  %one = demo.constant 1 : i32
  %minus_one = demo.constant -1 : i32
  %zero = demo.add %one, %minus_one : i32
  %still_x = demo.add %zero, %x : i32
  %two = demo.add %one, %one : i32
  %negated = demo.negate %still_x : i32
  %back = demo.negate %negated : i32
  %swapped = demo.add %two, %back : i32
  return %back, %two, %swapped : i32, i32, i32
}
func.func @an_op_with_effects_outlives_its_fold(%x: i32) -> i32 {
  %same = demo.same %x : i32
  return %same : i32
}
func.func @a_local_value_stays_in_its_block() -> i32 {
  %local = demo.sampler : i32
  %copy = demo.same %local : i32
  demo.branch ^next
^next:
  return %copy : i32
}
func.func @casts_cancel(%x: i32) -> i32 {
  %there = builtin.unrealized_conversion_cast %x : i32 to f32
  %back = builtin.unrealized_conversion_cast %there : f32 to i32
  return %back : i32
}
