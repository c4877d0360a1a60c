// RUN: koine opt %s --split-input-file --convert-spirv-to-core

// Slang gives local variables C's layout, in which a bool is a byte and a struct has no padding.
!Vertex = !spirv.struct<Vertex, (position: vector<3xf32> [0], uv: vector<2xf32> [12])>
!Flags = !spirv.struct<Flags, (first: i1 [0], second: i1 [1])>
!vertices = !spirv.array<3 x !Vertex, stride=20>
!flags = !spirv.array<2 x !spirv.array<4 x i1, stride=1>, stride=4>
spirv.module Logical GLSL450 {
  spirv.func @locals(%vertices: !vertices, %flags: !flags, %pair: !Flags) "None" {
    spirv.Return
  }
}

// -----

// DXC reads a sparse image for any `Load` that has a `status`, and nothing need look at that.
!image = !spirv.image<f32, Dim2D, NoDepth, NonArrayed, SingleSampled, NeedSampler, Unknown>
!read = !spirv.struct<(i32, vector<4xf32>)>
spirv.module Logical GLSL450 {
  spirv.func @load(%image: !image, %at: vector<2xsi32>) -> vector<4xf32> "None" {
    %status = spirv.Variable : !spirv.ptr<i32, Function>
    %0 = spirv.ImageSparseFetch %image, %at : !image, vector<2xsi32> -> !read
    %code = spirv.CompositeExtract %0[0 : i32] : !read
    spirv.Store "Function" %status, %code : i32
    %texel = spirv.CompositeExtract %0[1 : i32] : !read
    spirv.ReturnValue %texel : vector<4xf32>
  }
}

// -----

// A discard takes effect at the return, so there must be one, even where a callee has demoted.
spirv.module Logical GLSL450 {
  spirv.func @clip() "None" {
    spirv.DemoteToHelperInvocation
    spirv.Return
  }
  spirv.func @main() "None" {
    spirv.FunctionCall @clip() : () -> ()
    spirv.Unreachable
  }
  spirv.EntryPoint "Fragment" @main
}
