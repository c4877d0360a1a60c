// RUN: koine opt --cse --allow-unregistered-dialect
// Values named `gone...` are merged, and all others stay.
func.func @pure(%a: i32, %b: i32, %c: i1) {
  %sum = demo.add %a, %b : i32
  %gone_swapped = demo.add %b, %a : i32
  %marked = demo.add %a, %b {note} : i32
  %less = demo.less %a, %b : i32
  %greater = demo.less %b, %a : i32
  %local = demo.sampler : i32
  %gone_local = demo.sampler : i32
  %other_type = demo.sampler : f32
  demo.scope {
    %gone_nested = demo.add %a, %b : i32
    %inner = demo.negate %gone_nested : i32
    demo.yield
  }
  "any.op"() ({ %unknown = demo.add %a, %b : i32  "any.end"() : () -> () }) : () -> ()
  demo.branch_if %c, ^left, ^right
^left:
  %left = demo.negate %gone_swapped : i32
  %local_again = demo.sampler : i32
  demo.branch ^deeper
^right:
  %right = demo.negate %sum : i32
  return
^deeper:
  %gone_deeper = demo.negate %sum : i32
  return
}
func.func @memory(%v: i32) {
  %p = demo.allocate : !demo.pointer<i32>
  %q = demo.allocate : !demo.pointer<i32>
  %first = demo.load %p : !demo.pointer<i32>
  %gone = demo.load %p : !demo.pointer<i32>
  demo.store %q, %gone : !demo.pointer<i32>
  %after_store = demo.load %p : !demo.pointer<i32>
  demo.scope {
    %inside = demo.load %p : !demo.pointer<i32>
    demo.store %p, %v : !demo.pointer<i32>
    demo.yield
  }
  %after_region = demo.load %p : !demo.pointer<i32>
  demo.barrier
  %after_barrier = demo.load %p : !demo.pointer<i32>
  %volatile = demo.load volatile %p : !demo.pointer<i32>
  %volatile_again = demo.load volatile %p : !demo.pointer<i32>
  return
}
func.func @convergent(%c: i1) {
  %all = demo.ballot : i32
  %gone = demo.ballot : i32
  demo.branch_if %c, ^some, ^end
^some:
  %some = demo.ballot : i32
  demo.branch ^end
^end:
  return
}
