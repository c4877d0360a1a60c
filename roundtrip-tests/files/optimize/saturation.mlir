// RUN: koine opt %s -O --to=spv | koine translate

// The first conversion gives the greatest number, and only the second drops the high bits.
spirv.module Physical64 OpenCL requires #spirv.vce<v1.0, [Addresses, Kernel, Int64], []> {
  spirv.func @main(%clamped: !spirv.ptr<i32, CrossWorkgroup>, %cut: !spirv.ptr<i32, CrossWorkgroup>) "None" {
    %large = spirv.Constant 4294967301 : i64
    %greatest = spirv.UConvert %large {saturated_conversion} : i64 to i32
    %five = spirv.UConvert %large : i64 to i32
    spirv.Store "CrossWorkgroup" %clamped, %greatest : i32
    spirv.Store "CrossWorkgroup" %cut, %five : i32
    spirv.Return
  }
  spirv.EntryPoint "Kernel" @main
}
