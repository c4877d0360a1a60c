// RUN: koine opt %s --split-input-file --convert-spirv-to-core --convert-core-to-spirv
// RUN: not koine translate %s --split-input-file --to=metal

// Nothing here looks at another invocation, so whether quads are full makes no difference.
spirv.module Logical GLSL450 {
  spirv.GlobalVariable @rate built_in("ShadingRateKHR") : !spirv.ptr<si32, Input>
  spirv.GlobalVariable @size built_in("FragSizeEXT") : !spirv.ptr<vector<2xsi32>, Input>
  spirv.GlobalVariable @color {location = 0 : i32} : !spirv.ptr<vector<3xsi32>, Output>
  spirv.func @main() "None" {
    %0 = spirv.mlir.addressof @rate : !spirv.ptr<si32, Input>
    %1 = spirv.Load "Input" %0 : si32
    %2 = spirv.mlir.addressof @size : !spirv.ptr<vector<2xsi32>, Input>
    %3 = spirv.Load "Input" %2 : vector<2xsi32>
    %4 = spirv.CompositeConstruct %1, %3 : (si32, vector<2xsi32>) -> vector<3xsi32>
    %5 = spirv.mlir.addressof @color : !spirv.ptr<vector<3xsi32>, Output>
    spirv.Store "Output" %5, %4 : vector<3xsi32>
    spirv.Return
  }
  spirv.EntryPoint "Fragment" @main, @rate, @size, @color
  spirv.ExecutionMode @main "RequireFullQuadsKHR"
}

// -----

!corners = !spirv.ptr<!spirv.array<3 x i32>, Input>
spirv.module Logical GLSL450 {
  spirv.GlobalVariable @corners {location = 1 : i32, per_vertex_khr} : !corners
  spirv.func @main() "None" {
    %0 = spirv.mlir.addressof @corners : !corners
    %1 = spirv.Load "Input" %0 : !spirv.array<3 x i32>
    spirv.Return
  }
  spirv.EntryPoint "Fragment" @main, @corners
}
