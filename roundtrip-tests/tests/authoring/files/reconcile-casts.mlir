// RUN: koine opt --reconcile-unrealized-casts
func.func @round_trips(%x: i32) -> (i32, i64, i16) {
  %wide = builtin.unrealized_conversion_cast %x : i32 to i64
  %halves:2 = builtin.unrealized_conversion_cast %wide : i64 to i16, i16
  %wide_again = builtin.unrealized_conversion_cast %halves#0, %halves#1 : i16, i16 to i64
  %back = builtin.unrealized_conversion_cast %wide_again : i64 to i32
  %unused = builtin.unrealized_conversion_cast %back : i32 to f32
  %narrow = builtin.unrealized_conversion_cast %back : i32 to i16
  return %back, %wide_again, %narrow : i32, i64, i16
}

func.func @swapped(%x: i32) -> i32 {
  %halves:2 = builtin.unrealized_conversion_cast %x : i32 to i16, i16
  %other = builtin.unrealized_conversion_cast %halves#1, %halves#0 : i16, i16 to i32
  return %other : i32
}
