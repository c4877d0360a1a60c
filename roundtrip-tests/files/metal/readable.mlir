// RUN: koine opt %s --pass-by-value --reload-variables --msl-counting-loops
// RUN: koine translate %s --to=metal
// The shapes that compilers to SPIR-V give, and those that look alike but must stay.

!f = !core.ptr<function, f32>
!v = !core.ptr<function, vector<2xf32>>
!i = !core.ptr<function, si32>
!weights = !core.array<3 x f32>
core.module allows undefined_edges {
  // `v` is only read, `x` is also written, and the caller reads `out`.
  core.func @scale(%v: !v, %x: !f, %out: !f) -> vector<2xf32> {
    %0 = core.constant 1 : ui32
    %1 = core.load_element %v[%0] : !v, ui32
    %2 = core.load %x : !f
    %3 = core.add %1, %2 : f32
    core.store %x, %3 : !f
    %4 = core.load %x : !f
    core.store %out, %4 : !f
    %5 = core.load %v : !v
    %6 = core.load %x : !f
    %7 = core.construct %6 : (f32) -> vector<2xf32>
    %8 = core.mul %5, %7 : vector<2xf32>
    core.return %8 : vector<2xf32>
  }
  core.func @blur(%uv: vector<2xf32>, %count: si32) -> f32 {
    %last = core.var {uninitialized} : !f
    %0 = core.constant 0.0 : f32
    %sum = core.var %0 : !f
    %1 = core.constant 0 : si32
    %k = core.var %1 : !i
    core.loop {
      %2 = core.load %k : !i
      %3 = core.lt %2, %count : (si32, si32) -> i1
      %5 = core.not %3 : i1
      core.if %5 {
        core.exit_loop
      }
      %4 = core.constant [0.25 : f32, 0.5 : f32, 0.25 : f32] : !weights
      %weights = core.var %4 : !core.ptr<function, !weights>
      %6 = core.access %weights[%2] : (!core.ptr<function, !weights>, si32) -> !f
      %7 = core.load %6 : !f
      %8 = core.load %sum : !f
      %param = core.var %uv : !v
      %param$2 = core.var %7 : !f
      %9 = core.call @scale(%param, %param$2, %last) : (!v, !f, !f) -> vector<2xf32>
      %10 = core.extract %9[0] : vector<2xf32> -> f32
      %11 = core.add %8, %10 : f32
      %13 = core.constant 1 : si32
      %14 = core.add %2, %13 : si32
      core.store %k, %14 : !i
      core.store %sum, %11 : !f
      core.continue
    }
    %15 = core.load %sum : !f
    %16 = core.load %last : !f
    %17 = core.add %15, %16 : f32
    core.return %17 : f32
  }
  core.func @"widen(vf2;"(%p: vector<2xf32>, %q: vector<3xf32>) -> vector<4xf32> {
    %0 = core.extract %p[0] : vector<2xf32> -> f32
    %1 = core.extract %p[1] : vector<2xf32> -> f32
    %2 = core.extract %q[2] : vector<3xf32> -> f32
    %3 = core.extract %q[0] : vector<3xf32> -> f32
    %4 = core.construct %0, %1, %2, %3 : (f32, f32, f32, f32) -> vector<4xf32>
    core.return %4 : vector<4xf32>
  }
  // The step may overflow, the counter outlives the loop, and what `k` held at first must stay a copy.
  core.func @by_twos(%count: si32) -> si32 {
    %seen = core.var {uninitialized} : !i
    %0 = core.constant 0 : si32
    %k = core.var %0 : !i
    %12 = core.load %k : !i
    core.loop {
      %1 = core.load %k : !i
      %2 = core.lt %1, %count : (si32, si32) -> i1
      %3 = core.not %2 : i1
      core.if %3 {
        core.exit_loop
      }
      %4 = core.load %k : !i
      %5 = core.eq %4, %12 : (si32, si32) -> i1
      core.if %5 {
        core.store %seen, %count : !i
        core.exit_if
      } else {
        %6 = core.load %seen : !i
        %7 = core.gt %6, %0 : (si32, si32) -> i1
        core.if %7 {
          core.return %0 : si32
        }
        core.exit_if
      }
      core.continue
    } continuing {
      %8 = core.load %k : !i
      %9 = core.constant 2 : si32
      %10 = core.add %8, %9 : si32
      core.store %k, %10 : !i
      core.next_iteration
    }
    %11 = core.load %k : !i
    core.return %11 : si32
  }
}
