; RUN: koine translate %s
%pair = type { i32, %inner }
%inner = type <{ i8, float }>

@table = addrspace(2) constant [2 x %pair] [%pair { i32 1, %inner undef }, %pair zeroinitializer], align 4
@text = private addrspace(2) constant [3 x i8] c"a\0A\00"
@shared = internal addrspace(3) global [4 x float] undef
@counter = external addrspace(1) global i64
@unused = external addrspace(1) global i128
@links = addrspace(1) global { ptr addrspace(2), i8 } { ptr addrspace(2) getelementptr (%pair, ptr addrspace(2) @table, i32 1, i32 1), i8 2 }
@llvm.used = appending global [1 x ptr addrspace(2)] [ptr addrspace(2) @text], section "llvm.metadata"

; The pointee of %out is known only from the pointer that is loaded back from its slot.
define spir_kernel void @spill(ptr addrspace(1) %out, ptr byval(%pair) align 4 %given) {
  %slot = alloca ptr addrspace(1), align 8
  %copies = alloca %pair, i32 2
  store ptr addrspace(1) %out, ptr %slot, align 8
  %back = load ptr addrspace(1), ptr %slot, align 8
  %x = load volatile float, ptr addrspace(3) getelementptr inbounds ([4 x float], ptr addrspace(3) @shared, i64 0, i64 2)
  store volatile float %x, ptr addrspace(1) %back, align 4
  %bits = load i32, ptr addrspace(1) %back
  call void @llvm.memcpy.p0.p0.i64(ptr align 8 %copies, ptr align 4 %given, i64 12, i1 false)
  call void @llvm.memset.p0.i64(ptr align 4 %given, i8 0, i64 12, i1 true)
  ret void
}

define spir_kernel void @atomics(ptr addrspace(3) %p) {
  %old = atomicrmw umax ptr addrspace(1) @counter, i64 1 syncscope("device") monotonic
  %swap = cmpxchg weak ptr addrspace(3) %p, i32 0, i32 1 syncscope("workgroup") release acquire
  %seen = load atomic i32, ptr addrspace(3) %p acquire, align 4
  store atomic i32 %seen, ptr addrspace(3) %p seq_cst, align 4
  %less = atomicrmw fsub ptr addrspace(3) %p, float 1.0 acq_rel
  fence syncscope("singlethread") release
  ret void
}

; An `i1` in memory is a byte, also when it is stepped over.
define spir_kernel void @flags(ptr addrspace(1) %flags, i64 %i, i1 %flag) {
  %at = getelementptr i1, ptr addrspace(1) %flags, i64 %i
  store i1 %flag, ptr addrspace(1) %at
  ret void
}
