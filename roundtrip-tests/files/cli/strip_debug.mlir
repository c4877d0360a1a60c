// RUN: koine translate %s --strip-debug -mlir-print-debuginfo -mlir-print-local-scope -allow-unregistered-dialect

func.func @kept(%input: i32) -> i32 {
  %outer = "test.region"() ({
  ^named(%argument: i32):
    %inner = "test.op"(%argument) : (i32) -> i32
    "test.end"() : () -> ()
  }) : () -> i32
  return %outer : i32
}
