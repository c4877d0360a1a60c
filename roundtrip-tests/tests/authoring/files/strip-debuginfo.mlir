// RUN: koine opt --strip-debuginfo --mlir-print-debuginfo --mlir-print-local-scope
func.func @f(%x: i32) -> i32 {
  %sum = demo.scope : i32 { %twice = demo.add %x, %x : i32  demo.yield %twice : i32 }
  return %sum : i32
}
