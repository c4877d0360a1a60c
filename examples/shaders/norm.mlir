// An OpenCL kernel: the Euclidean length of `count` floats.

!Floats = !spirv.ptr<f32, CrossWorkgroup>

spirv.module Physical64 OpenCL requires #spirv.vce<v1.0, [Kernel, Addresses], []> {
  spirv.func @norm(%values: !Floats, %count: i32, %result: !Floats) "None" {
    %first = spirv.Constant 0 : i32
    %zero = spirv.Constant 0.0 : f32
    spirv.Branch ^test(%first, %zero : i32, f32)

  // A kernel's loops need no structure. Block arguments become OpPhi.
  ^test(%i: i32, %sum: f32):
    %has_more = spirv.ULessThan %i, %count : i32
    spirv.BranchConditional %has_more, ^add, ^done

  ^add:
    %at = spirv.InBoundsPtrAccessChain %values[%i] : !Floats, i32 -> !Floats
    %value = spirv.Load "CrossWorkgroup" %at : f32
    %new_sum = spirv.CL.fma %value, %value, %sum : f32
    %one = spirv.Constant 1 : i32
    %next = spirv.IAdd %i, %one : i32
    spirv.Branch ^test(%next, %new_sum : i32, f32)

  ^done:
    %length = spirv.CL.sqrt %sum : f32
    spirv.Store "CrossWorkgroup" %result, %length : f32
    spirv.Return
  }

  spirv.EntryPoint "Kernel" @norm
}
