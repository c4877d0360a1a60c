// RUN: koine opt --dce --allow-unregistered-dialect
// Values named `gone...` are erased, and all others stay.
%gone_cycle = demo.negate %gone_other : i32
%gone_other = demo.negate %gone_cycle : i32
%named = demo.constant {sym_name = "size"} 4 : i32
func.func @f(%a: i32, %p: !demo.pointer<i32>) -> i1 {
  %gone_first = demo.negate %a : i32
  %gone_second = demo.add %gone_first, %a : i32
  %gone_variable = demo.allocate : !demo.pointer<i32>
  %gone_load = demo.load %gone_variable : !demo.pointer<i32>
  %gone_ballot = demo.ballot : i32
  %volatile = demo.load volatile %p : !demo.pointer<i32>
  %unknown = "any.op"() : () -> i32
  %gone_scope = demo.scope : i32 { demo.yield %gone_second : i32 }
  %stored = demo.negate %a : i32
  demo.scope {
    %gone_inside = demo.negate %a : i32
    demo.scope { demo.store %p, %stored : !demo.pointer<i32>  demo.yield }
    demo.yield
  }
  demo.scope { demo.barrier  demo.yield }
  %gone_lambda = demo.lambda { demo.store %p, %gone_first : !demo.pointer<i32>  demo.yield }
  %lambda = demo.lambda { demo.store %p, %a : !demo.pointer<i32>  demo.yield }
  return %lambda : i1
}
