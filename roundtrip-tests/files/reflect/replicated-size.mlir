// RUN: koine reflect %s

// glslang writes the size of a cube like this under `#pragma use_replicated_composites`.
spirv.module Logical GLSL450 {
  %size = spirv.Constant #spirv.replicated<4 : i32> : vector<3xi32> {built_in = "WorkgroupSize", sym_name = "size"}
  spirv.func @main() "None" {
    spirv.Return
  }
  spirv.EntryPoint "GLCompute" @main
  spirv.ExecutionMode @main "LocalSize", 4, 4, 4
}
