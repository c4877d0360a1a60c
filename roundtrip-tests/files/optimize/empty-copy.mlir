// RUN: koine opt %s -O --to=spv | koine translate

// A size may turn out to be 0, but may not be that constant.
!bytes = !spirv.ptr<i8, CrossWorkgroup>
spirv.module Physical64 OpenCL requires #spirv.vce<v1.0, [Addresses, Kernel, Int64, Int8], []> {
  spirv.func @main(%target: !bytes, %source: !bytes, %end: i64) "None" {
    %size = spirv.ISub %end, %end : i64
    spirv.CopyMemorySized %target, %source, %size : (!bytes, !bytes, i64) -> ()
    spirv.Return
  }
  spirv.EntryPoint "Kernel" @main
}
