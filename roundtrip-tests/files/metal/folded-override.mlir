// RUN: koine translate %s --to=metal
// The initializer of `@base` folds, and that of `@half` still reads it.

core.module {
  core.override @base : ui32 initializer {
    %0 = core.constant 2 : ui32
    %1 = core.mul %0, %0 : ui32
    core.yield %1 : ui32
  }
  core.override @half : ui32 initializer {
    %0 = core.override_value @base : ui32
    %1 = core.constant 1 : ui32
    %2 = core.shr %0, %1 : ui32
    core.yield %2 : ui32
  }
  core.func @read() -> ui32 {
    %0 = core.override_value @half : ui32
    core.return %0 : ui32
  }
}
