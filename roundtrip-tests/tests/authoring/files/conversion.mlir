// RUN: koine opt --widen --split-input-file
func.func private @declared(i8) -> i8
func.func @f(%a: i8) -> i8 {
  %five = demo.constant 5 : i8
  demo.branch ^define
^use(%passed: i8):
  %called = call @declared(%next) : (i8) -> i8
  %sum = demo.scope : i8 { %0 = demo.add %called, %passed : i8  demo.yield %0 : i8 }
  return %sum : i8
^define:
  %next = demo.negate %a : i8
  demo.branch ^use(%five : i8)
}
// -----
func.func @no_rule() { %0 = demo.sampler : i8  return }
// -----
func.func @idle_rule(%a: i8) { %0 = demo.less %a, %a : i8  return }
// -----
func.func @endless_rule() { %0 = demo.ballot : i8  return }
// -----
func.func @no_bridge(%a: i8) { %0 = demo.same %a : i8  return }
