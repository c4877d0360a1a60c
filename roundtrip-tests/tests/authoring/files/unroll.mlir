// RUN: koine opt --unroll
func.func @f(%a: i32, %p: !demo.pointer<i32>) -> i32 {
  %result = demo.scope : i32 {
    %old = demo.load %p : !demo.pointer<i32>
    %new = demo.add %old, %a : i32
    demo.store %p, %new : !demo.pointer<i32>
    demo.yield %old : i32
  }
  return %result : i32
}
