// Ops that MLIR knows and Koine does not, whose properties MLIR must get back.
func.func @select(%limit: i32) -> i32 {
  %one = "arith.constant"() <{value = 1 : i32}> {other.note = "kept apart"} : () -> i32
  %is_less = "arith.cmpi"(%one, %limit) <{predicate = 2 : i64}> : (i32, i32) -> i1
  "cf.cond_br"(%is_less, %one)[^less, ^other] <{operandSegmentSizes = array<i32: 1, 1, 0>}> : (i1, i32) -> ()
^less(%passed: i32):
  return %passed : i32
^other:
  return %limit : i32
}
