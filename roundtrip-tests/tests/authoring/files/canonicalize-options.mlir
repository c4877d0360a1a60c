// RUN: koine opt --pass-pipeline='builtin.module(func.func(canonicalize{disable-patterns=demo.negate}, canonicalize{max-num-rewrites=1 top-down=false}, canonicalize{max-num-rewrites=0 test-convergence}))' --mlir-print-ir-after-all
func.func @f(%x: i32, %y: i32) -> (i32, i32, i32) {
  %one = demo.constant 1 : i32
  %two = demo.add %one, %one : i32
  %minus_x = demo.negate %x : i32
  %x_again = demo.negate %minus_x : i32
  %minus_y = demo.negate %y : i32
  %y_again = demo.negate %minus_y : i32
  return %two, %x_again, %y_again : i32, i32, i32
}
