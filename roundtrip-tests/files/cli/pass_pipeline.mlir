// RUN: koine opt %s --pass-pipeline='builtin.module(func.func(cse), spirv.module(spirv.func(dce)))' --mlir-print-ir-before=dce --mlir-print-ir-after-all --mlir-print-ir-after-change
// RUN: koine opt %s -p 'any(any(any(canonicalize{top-down=false})))'
// RUN: not koine opt %s --pass-pipeline='func.func(cse)'
// RUN: not koine opt %s --pass-pipeline='builtin.module(func.func(func.return(cse)))'
// RUN: not koine opt %s --pass-pipeline='builtin.module(func.fn(cse))'

func.func @repeats(%x: f32) -> (f32, f32) {
  %a = spirv.FMul %x, %x : f32
  %b = spirv.FMul %x, %x : f32
  return %a, %b : f32, f32
}
func.func private @unused()
spirv.module Logical GLSL450 {
  spirv.func @wastes(%x: f32) "None" {
    %dead = spirv.FMul %x, %x : f32
    spirv.Return
  }
}
