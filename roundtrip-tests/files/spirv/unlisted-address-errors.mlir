// RUN: not koine check %s

// From v1.4 an entry point also lists the variables whose addresses are in its initializers and spec constants.
spirv.module Physical64 OpenCL requires #spirv.vce<v1.4, [Addresses, Kernel, Int8], []> {
  spirv.GlobalVariable @held : !spirv.ptr<i32, CrossWorkgroup>
  spirv.GlobalVariable @cast : !spirv.ptr<i32, CrossWorkgroup>
  spirv.GlobalVariable @unused : !spirv.ptr<i32, CrossWorkgroup>
  spirv.GlobalVariable @holder initializer(@held) : !spirv.ptr<!spirv.ptr<i32, CrossWorkgroup>, CrossWorkgroup>
  spirv.SpecConstantOp @bytes Bitcast(@cast) : !spirv.ptr<i8, CrossWorkgroup>
  spirv.func @main() "None" {
    %holder = spirv.mlir.addressof @holder : !spirv.ptr<!spirv.ptr<i32, CrossWorkgroup>, CrossWorkgroup>
    %address = spirv.Load "CrossWorkgroup" %holder : !spirv.ptr<i32, CrossWorkgroup>
    %bytes = spirv.mlir.referenceof @bytes : !spirv.ptr<i8, CrossWorkgroup>
    %byte = spirv.Load "CrossWorkgroup" %bytes : i8
    spirv.Return
  }
  spirv.EntryPoint "Kernel" @main, @holder
}
