; RUN: not koine translate %s --from=ll --split-input-file
target triple = "nvptx64-nvidia-cuda"
// -----
target datalayout = "E-p:32:32"
// -----
@g = thread_local global i8 0
// -----
define void @f() {
  %x = udiv i128 1, 2
  ret void
}
// -----
define void @f() {
  %x = add <2000 x i8> undef, undef
  ret void
}
// -----
define void @f(ptr addrspace(9) %p) {
  ret void
}
// -----
define void @f(i8 %a, ...) {
  ret void
}
// -----
define void @f(ptr %p) {
  call void %p()
  ret void
}
// -----
define void @f(ptr %p) {
  store ptr @f, ptr %p
  ret void
}
// -----
define void @f(i32 %n) {
  %p = alloca i8, i32 %n
  ret void
}
// -----
define void @f() {
  br label %again
again:
  %p = alloca i8
  br label %again
}
// -----
define void @f(ptr addrspace(2) %p) {
  store i8 0, ptr addrspace(2) %p
  ret void
}
// -----
define void @f(ptr addrspace(2) %p) {
  %q = addrspacecast ptr addrspace(2) %p to ptr addrspace(4)
  ret void
}
// -----
@g = global i8 0
define ptr @f() {
  ret ptr @g
}
// -----
define void @f(ptr %p) {
  %x = load { i8, [0 x i32] }, ptr %p
  ret void
}
// -----
define void @f(ptr %p) {
  %x = atomicrmw nand ptr %p, i32 1 monotonic
  ret void
}
// -----
define void @f(ptr %p) {
  %x = atomicrmw add ptr %p, i8 1 monotonic
  ret void
}
// -----
define void @f(ptr %p) {
  %x = load atomic i32, ptr %p release, align 4
  ret void
}
// -----
define void @f() {
  call void @llvm.trap()
  unreachable
}
// -----
define void @f() {
  %x = call i64 @llvm.readcyclecounter()
  ret void
}
// -----
declare float @__spirv_DPdx(float)
define void @f() {
  %x = call float @__spirv_DPdx(float 1.0)
  ret void
}
// -----
declare float @__spirv_IAdd(float, float)
define void @f() {
  %x = call float @__spirv_IAdd(float 1.0, float 1.0)
  ret void
}
// -----
declare float @__spirv_FConvert_rtq(half)
define void @f() {
  %x = call float @__spirv_FConvert_rtq(half 1.0)
  ret void
}
// -----
declare i32 @_Z3sini(i32)
define void @f() {
  %x = call i32 @_Z3sini(i32 1)
  ret void
}
// -----
@__spirv_BuiltInGlobalLinearId = external addrspace(1) global i64
define void @f() {
  store i64 0, ptr addrspace(1) @__spirv_BuiltInGlobalLinearId
  ret void
}
// -----
define spir_kernel i32 @k() {
  ret i32 0
}
// -----
@a = addrspace(1) global ptr addrspace(1) @a
// -----
target triple = "x86_64-pc-linux-gnu"
