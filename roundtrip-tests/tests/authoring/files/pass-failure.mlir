// RUN: koine opt --cse --break --mlir-print-ir-after-failure
func.func @f(%x: i32) -> i32 {
  %negated = demo.negate %x : i32
  return %negated : i32
}
