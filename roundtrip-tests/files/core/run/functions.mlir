// RUN: koine run %s --func fibonacci --args [10]
// RUN: koine run %s --func bump --args '[[1, [2.5, "-inf"]]]'
// RUN: koine run %s --func bump --args [[1,[2.5,0]]] --override step=-3
// RUN: koine run %s --func dropped
// RUN: not koine run %s --func fibonacci --args [4000000000] --steps 1000
// RUN: not koine run %s --func fibonacci --args [-1]
// RUN: not koine run %s --func fibonaci
// RUN: not koine run %s --func pick --args [[1,2],2]
// RUN: not koine run %s --func slope --args [1]

!State = !core.struct<State (count: si32, rest: vector<2xf32>)>
core.module {
  core.override @step id(0) : si32 = 1 : si32
  core.global @twice : !core.ptr<private, si32> initializer {
    %step = core.override_value @step : si32
    %0 = core.add %step, %step : si32
    core.yield %0 : si32
  }
  // The two loop variables swap, so each must be read before either is written.
  core.func @fibonacci(%n: ui32) -> ui32 {
    %zero = core.constant 0 : ui32
    %one = core.constant 1 : ui32
    %result = core.loop (%n, %zero, %one : ui32, ui32, ui32) -> ui32 {
    ^bb0(%left: ui32, %a: ui32, %b: ui32):
      %done = core.eq %left, %zero : (ui32, ui32) -> i1
      core.if %done {
        core.exit_loop %a : ui32
      }
      %fewer = core.sub %left, %one : ui32
      %sum = core.add %a, %b : ui32
      core.continue %fewer, %b, %sum : ui32, ui32, ui32
    }
    core.return %result : ui32
  }
  core.func @increase(%count: !core.ptr<function, si32>) {
    %twice = core.address_of @twice : !core.ptr<private, si32>
    %0 = core.load %twice : !core.ptr<private, si32>
    %1 = core.load %count : !core.ptr<function, si32>
    %2 = core.add %0, %1 : si32
    core.store %count, %2 : !core.ptr<function, si32>
    core.return
  }
  core.func @bump(%state: !core.ptr<function, !State>) -> !State {
    %first = core.constant 0 : ui32
    %count = core.access %state[%first] : (!core.ptr<function, !State>, ui32) -> !core.ptr<function, si32>
    core.call @increase(%count) : (!core.ptr<function, si32>) -> ()
    %0 = core.load %state : !core.ptr<function, !State>
    core.return %0 : !State
  }
  core.func @dropped() -> i1 {
    core.discard
    %0 = core.constant true
    core.return %0 : i1
  }
  core.func @pick(%v: vector<2xui32>, %i: ui32) -> ui32 {
    %0 = core.access %v[%i] : (vector<2xui32>, ui32) -> ui32
    core.return %0 : ui32
  }
  core.func @slope(%x: f32) -> f32 {
    %0 = core.dpdx %x : f32
    core.return %0 : f32
  }
}
