// RUN: not koine translate %s --split-input-file

spirv.func @float_sum_of_integers(%a: i32) -> i32 "None" {
  %sum = spirv.FAdd %a, %a : i32
  spirv.ReturnValue %sum : i32
}

// -----

spirv.func @wrong_result(%a: i32) -> f32 "None" {
  spirv.ReturnValue %a : i32
}

// -----

spirv.func @undefined_value(%a: i32) -> i32 "None" {
  %sum = spirv.IAdd %a, %missing : i32
  spirv.ReturnValue %sum : i32
}
