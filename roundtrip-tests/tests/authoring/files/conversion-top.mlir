// RUN: koine opt --widen --no-implicit-module --split-input-file
func.func @f(%a: i8) -> i8 { return %a : i8 }
// -----
demo.scope { %0 = demo.sampler : i8  demo.yield }
// -----
%0 = demo.constant 1 : i8
