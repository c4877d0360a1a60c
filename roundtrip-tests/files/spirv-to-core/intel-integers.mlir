// RUN: koine run %s --func all --args [7,-4]
// RUN: koine run %s --func all --args [2147483647,98304]
// RUN: koine run %s --func all --args [-2147483648,1]

!results = !spirv.array<14 x si32>
spirv.module Logical GLSL450 {
  spirv.func @all(%a: si32, %b: si32) -> !results "None" {
    %0 = spirv.INTEL.AbsISub %a, %b : (si32, si32) -> si32
    %1 = spirv.INTEL.AbsUSub %a, %b : (si32, si32) -> si32
    %2 = spirv.INTEL.IAddSat %a, %b : (si32, si32) -> si32
    %3 = spirv.INTEL.UAddSat %a, %b : (si32, si32) -> si32
    %4 = spirv.INTEL.ISubSat %a, %b : (si32, si32) -> si32
    %5 = spirv.INTEL.USubSat %a, %b : (si32, si32) -> si32
    %6 = spirv.INTEL.IAverage %a, %b : (si32, si32) -> si32
    %7 = spirv.INTEL.UAverage %a, %b : (si32, si32) -> si32
    %8 = spirv.INTEL.IAverageRounded %a, %b : (si32, si32) -> si32
    %9 = spirv.INTEL.UAverageRounded %a, %b : (si32, si32) -> si32
    %10 = spirv.INTEL.IMul32x16 %a, %b : (si32, si32) -> si32
    %11 = spirv.INTEL.UMul32x16 %a, %b : (si32, si32) -> si32
    %12 = spirv.INTEL.UCountLeadingZeros %b : (si32) -> si32
    %13 = spirv.INTEL.UCountTrailingZeros %b : (si32) -> si32
    %all = spirv.CompositeConstruct %0, %1, %2, %3, %4, %5, %6, %7, %8, %9, %10, %11, %12, %13
      : (si32, si32, si32, si32, si32, si32, si32, si32, si32, si32, si32, si32, si32, si32) -> !results
    spirv.ReturnValue %all : !results
  }
}
