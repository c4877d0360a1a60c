// RUN: koine opt --tidy --mlir-print-ir-before=tidy --mlir-print-ir-after-all --mlir-print-ir-after-change
func.func @f(%x: i32) -> i32 {
  %first = demo.negate %x : i32
  %second = demo.negate %x : i32
  %sum = demo.add %first, %second : i32
  return %sum : i32
}
