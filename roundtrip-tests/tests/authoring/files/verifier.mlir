// RUN: koine opt --split-input-file
func.func @rows(%a: i32, %f: f32) {
  %0 = "demo.add"(%a) : (i32) -> i32
  %1 = "demo.add"(%a, %f) : (i32, f32) -> i32
  %2 = "demo.load"(%a) : (i32) -> i32
  %3 = "demo.constant"() : () -> i32
  "demo.pack"(%a) <{count = 1 : i32, operandSegmentSizes = array<i32: 2, -1>}> : (i32) -> ()
  "demo.pack"() <{count = "one", operandSegmentSizes = array<i32: 0, 0>}> : () -> ()
  demo.pack [%a : i32] 0
  "demo.scope"() : () -> ()
  return
}
// -----
func.func @placement() {
  demo.scope { demo.barrier }
  demo.scope { demo.yield  demo.yield }
  demo.global @inner : i32
  demo.yield
}
// -----
func.func @dominance(%c: i1, %a: i32) {
  %early = demo.negate %late : i32
  %late = demo.negate %a : i32
  demo.branch_if %c, ^left, ^join
^left:
  %one_side = demo.negate %a : i32
  demo.branch ^join(%a : i32)
^join:
  %0 = demo.negate %one_side : i32
  return
}
// -----
// A block that is only mentioned is not a way around ^define.
func.func @mention(%a: i32) -> i32 {
  demo.branch ^define near ^use
^define:
  %x = demo.negate %a : i32
  demo.branch ^use
^use:
  return %x : i32
}
// -----
func.func private @twice()
func.func private @twice()
func.func @calls() -> i32 {
  call @twise() : () -> ()
  %0 = call @twice() : () -> i32
  return
}
