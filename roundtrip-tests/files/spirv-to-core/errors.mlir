// RUN: not koine opt %s --convert-spirv-to-core --split-input-file

spirv.module Logical GLSL450 {
  spirv.func @main() "None" { spirv.Return }
  spirv.EntryPoint "TessellationControl" @main
}

// -----

spirv.module Logical GLSL450 {
  spirv.func @main() "None" { spirv.Return }
  spirv.EntryPoint "MeshEXT" @main
}

// -----

spirv.module Logical GLSL450 {
  spirv.func @main() "None" { spirv.Return }
  spirv.EntryPoint "ClosestHitKHR" @main
}

// -----

spirv.module Logical GLSL450 {
  spirv.func @main() "None" { spirv.Return }
  spirv.EntryPoint "Geometry" @main
}

// -----

spirv.module Physical64 OpenCL {
}

// -----

spirv.module Logical GLSL450 {
  spirv.func @main() "None" { spirv.Return }
  spirv.EntryPoint "GLCompute" @main
}

// -----

spirv.module Logical GLSL450 {
  spirv.func @main() "None" { spirv.Return }
  spirv.EntryPoint "Fragment" @main
  spirv.ExecutionMode @main "DenormPreserve", 32
}

// -----

spirv.module Logical GLSL450 {
  spirv.func @first() "None" { spirv.Return }
  spirv.func @second() "None" { spirv.Return }
  spirv.EntryPoint "Vertex" @first
  spirv.EntryPoint "Vertex" @second
  spirv.ExecutionMode @first "RoundingModeRTZ", 32
}

// -----

spirv.module Logical GLSL450 {
  spirv.func @f() "None" {
    %query = spirv.Variable : !spirv.ptr<!spirv.ray_query_khr, Function>
    spirv.Return
  }
}

// -----

spirv.module PhysicalStorageBuffer64 GLSL450 {
  spirv.func @f(%0: !spirv.ptr<!spirv.struct<(!spirv.rtarray<f32, stride=4> [0]), Block>, PhysicalStorageBuffer> {spirv.decoration = #spirv.decoration<Aliased>}) "None" {
    %1 = spirv.ArrayLength %0, 0 : (!spirv.ptr<!spirv.struct<(!spirv.rtarray<f32, stride=4> [0]), Block>, PhysicalStorageBuffer>) -> i32
    spirv.Return
  }
}

// -----

spirv.module Logical GLSL450 {
  spirv.func @f(%c: i1, %a: !spirv.ptr<f32, Workgroup>, %b: !spirv.ptr<f32, Workgroup>) "None" {
    %0 = spirv.Select %c, %a, %b : i1, !spirv.ptr<f32, Workgroup>
    spirv.Return
  }
}

// -----

spirv.module Logical GLSL450 {
  spirv.func @f(%wide: vector<8xf32>) "None" { spirv.Return }
}

// -----

spirv.module Logical GLSL450 {
  spirv.func @f(%overlaid: !spirv.ptr<!spirv.struct<(a: !spirv.array<2 x f32, stride=16> [0], b: f32 [16])>, StorageBuffer>) "None" { spirv.Return }
}

// -----

spirv.module Logical GLSL450 {
  spirv.func @f(%image: !spirv.image<f32, Dim2D, NoDepth, NonArrayed, MultiSampled, NoSampler, Rgba8>) "None" {
    spirv.Return
  }
}

// -----

spirv.module Logical GLSL450 {
  spirv.func @f(%x: i32) "None" {
    %0 = spirv.GroupNonUniformUMax <Workgroup> <InclusiveScan> %x : i32 -> i32
    spirv.Return
  }
}

// -----

spirv.module Logical GLSL450 {
  spirv.GlobalVariable @rate built_in("FragInvocationCountEXT") : !spirv.ptr<i32, Input>
  spirv.func @f() "None" {
    %0 = spirv.mlir.addressof @rate : !spirv.ptr<i32, Input>
    %1 = spirv.Load "Input" %0 : i32
    spirv.Return
  }
}

// -----

spirv.module Logical GLSL450 {
  spirv.GlobalVariable @many {location = 0 : i32} : !spirv.ptr<!spirv.array<4000000 x f32>, Input>
  spirv.func @f() "None" {
    %0 = spirv.mlir.addressof @many : !spirv.ptr<!spirv.array<4000000 x f32>, Input>
    %1 = spirv.Load "Input" %0 : !spirv.array<4000000 x f32>
    spirv.Return
  }
}

// -----

spirv.module Logical GLSL450 {
  spirv.func @f() "None" {
    %0 = spirv.EXT.ConstantCompositeReplicate [1.0 : f32] : !spirv.array<100000000 x f32>
    %1 = spirv.CompositeExtract %0[0 : i32] : !spirv.array<100000000 x f32>
    spirv.Return
  }
}

// -----

spirv.module Logical GLSL450 {
  spirv.func @f() "None" {
    %scope = spirv.Constant 3 : i32
    %0 = spirv.KHR.ReadClock %scope : (i32) -> i64
    spirv.Return
  }
}

// -----

spirv.module Logical GLSL450 {
  spirv.func @f() "None" {
    spirv.FunctionCall @f() : () -> ()
    spirv.Return
  }
}

// -----

spirv.module Logical GLSL450 {
  spirv.func @f(%c: i1) "None" {
    spirv.BranchConditional %c, ^left, ^right
  ^left:
    spirv.Branch ^right
  ^right:
    spirv.Branch ^left
  }
}

// -----

spirv.module Logical GLSL450 {
  spirv.func @f(%x: i32) "None" {
    spirv.Switch %x : i32, [default: ^first, 1: ^second] merge(^done)
  ^first:
    spirv.Branch ^second
  ^second:
    spirv.Branch ^first
  ^done:
    spirv.Return
  }
}

// -----

module {
}

// -----

!tensor = !spirv.arm.tensor<4xf32>
spirv.module Logical Vulkan {
  spirv.GlobalVariable @in bind(0, 0) : !spirv.ptr<!tensor, UniformConstant>
  spirv.GlobalVariable @out bind(0, 1) : !spirv.ptr<!tensor, UniformConstant>
  spirv.ARM.GraphEntryPoint @copy, @in, @out
  spirv.ARM.Graph @copy(%0: !tensor) -> !tensor attributes {entry_point = true} {
    spirv.ARM.GraphOutputs %0 : !tensor
  }
}

// -----

!image = !spirv.image<f32, Dim2D, NoDepth, NonArrayed, SingleSampled, NeedSampler, Unknown>
!read = !spirv.struct<(i32, vector<4xf32>)>
spirv.module Logical GLSL450 {
  spirv.func @f(%image: !image, %at: vector<2xsi32>) -> i1 "None" {
    %0 = spirv.ImageSparseFetch %image, %at : !image, vector<2xsi32> -> !read
    %code = spirv.CompositeExtract %0[0 : i32] : !read
    %1 = spirv.ImageSparseTexelsResident %code : (i32) -> i1
    spirv.ReturnValue %1 : i1
  }
}

// -----

spirv.module Logical GLSL450 {
  spirv.func @main() "None" {
    %0 = spirv.GroupNonUniformElect <Subgroup> : i1
    spirv.Return
  }
  spirv.EntryPoint "Fragment" @main
  spirv.ExecutionMode @main "RequireFullQuadsKHR"
}
// -----
spirv.module Logical GLSL450 {
  spirv.func @count(%again: i1) "None" {
    %zero = spirv.Constant 0 : i32
    spirv.mlir.loop {
      spirv.Branch ^header
    ^header:
      %trips = spirv.Variable init(%zero) : !spirv.ptr<i32, Function>
      %old = spirv.Load "Function" %trips : i32
      spirv.BranchConditional %again, ^continue, ^merge
    ^continue:
      spirv.Branch ^header
    ^merge:
      spirv.mlir.merge
    }
    spirv.Return
  }
}

// -----

// A case that goes on to another, or back to its own start.
spirv.module Logical GLSL450 {
  spirv.func @f(%x: i32, %c: i1) "None" {
    spirv.Switch %x : i32, [default: ^first, 1: ^second] merge(^done)
  ^first:
    spirv.BranchConditional %c, ^second, ^again
  ^again:
    spirv.Branch ^first
  ^second:
    spirv.Branch ^done
  ^done:
    spirv.Return
  }
}

// -----

// A continue construct with two ways back to the header.
spirv.module Logical GLSL450 {
  spirv.func @f(%c: i1, %d: i1) "None" {
    spirv.Branch ^header
  ^header:
    spirv.BranchConditional %c, ^next, ^body merge(^done) continue(^next)
  ^body:
    spirv.Branch ^next
  ^next:
    spirv.BranchConditional %d, ^header, ^latch
  ^latch:
    spirv.BranchConditional %c, ^header, ^done
  ^done:
    spirv.Return
  }
}
