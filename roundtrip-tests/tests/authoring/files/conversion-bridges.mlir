// RUN: koine opt --widen-with-bridges --allow-unregistered-dialect
func.func @f(%a: i8) -> i8 {
  %kept = demo.same %a : i8
  return %kept : i8
}
