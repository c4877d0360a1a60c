// RUN: koine opt --symbol-dce
// Symbols named `gone...` are erased, and all others stay.
module attributes {demo.note = @named_by_the_table} {
  demo.global @named_by_the_table : i32
  demo.entry [@entry]
  func.func private @entry() { call @called() : () -> ()  return }
  func.func private @called() {
    demo.scope { %0 = demo.sampler : !demo.pointer<!demo.named<[{deep = @in_a_type}]>>  demo.yield }
    return
  }
  demo.global @in_a_type : !demo.named<@in_a_global>
  demo.global @in_a_global : i32
  demo.global exported @exported : i32
  func.func @public() attributes {demo.note = @inner::@reached_into} { return }
  func.func private @gone_ping() attributes {demo.note = @gone_global} { call @gone_pong() : () -> ()  return }
  func.func private @gone_pong() { call @gone_ping() : () -> ()  return }
  demo.global @gone_global : i32
  module @inner {
    demo.global @reached_into : i32
    demo.global @gone_inner : i32
  }
}
