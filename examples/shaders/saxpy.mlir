// A compute shader: y[i] += a * x[i], for each i that y has.

!Floats = !spirv.struct<Floats, (values: !spirv.rtarray<f32, stride=4> [0]), Block>
!Buffer = !spirv.ptr<!Floats, StorageBuffer>

spirv.module Logical GLSL450 requires #spirv.vce<v1.3, [Shader], []> {
  // A pipeline may set `a` when it is created.
  spirv.SpecConstant @a spec_id(0) = 2.0 : f32
  spirv.GlobalVariable @x bind(0, 0) {non_writable} : !Buffer
  spirv.GlobalVariable @y bind(0, 1) : !Buffer
  spirv.GlobalVariable @invocation built_in("GlobalInvocationId") : !spirv.ptr<vector<3xi32>, Input>

  spirv.func @main() "None" {
    %invocation = spirv.mlir.addressof @invocation : !spirv.ptr<vector<3xi32>, Input>
    %id = spirv.Load "Input" %invocation : vector<3xi32>
    %i = spirv.CompositeExtract %id[0 : i32] : vector<3xi32>
    %x = spirv.mlir.addressof @x : !Buffer
    %y = spirv.mlir.addressof @y : !Buffer
    %length = spirv.ArrayLength %y, 0 : (!Buffer) -> i32
    %is_inside = spirv.ULessThan %i, %length : i32

    // An `if`. The region's last block is where its arms meet.
    spirv.mlir.selection {
      spirv.BranchConditional %is_inside, ^update, ^done
    ^update:
      %values = spirv.Constant 0 : i32
      %x_at = spirv.AccessChain %x[%values, %i] : !Buffer, i32, i32 -> !spirv.ptr<f32, StorageBuffer>
      %y_at = spirv.AccessChain %y[%values, %i] : !Buffer, i32, i32 -> !spirv.ptr<f32, StorageBuffer>
      %a = spirv.mlir.referenceof @a : f32
      %x_i = spirv.Load "StorageBuffer" %x_at : f32
      %y_i = spirv.Load "StorageBuffer" %y_at : f32
      %sum = spirv.GL.Fma %a, %x_i, %y_i : f32
      spirv.Store "StorageBuffer" %y_at, %sum : f32
      spirv.Branch ^done
    ^done:
      spirv.mlir.merge
    }
    spirv.Return
  }

  spirv.EntryPoint "GLCompute" @main, @invocation
  spirv.ExecutionMode @main "LocalSize", 64, 1, 1
}
