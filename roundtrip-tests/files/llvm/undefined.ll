; RUN: koine translate %s --from=ll
; Without a `freeze`, `undef` stays undefined, except in an odd width. An index is brought into range.
define spir_kernel void @kernel(ptr addrspace(1) %out, ptr addrspace(1) %flag, i32 %at, <4 x float> %four, <3 x i32> %three) {
  store i32 undef, ptr addrspace(1) %out
  %at_most_15 = zext i4 undef to i32
  store i32 %at_most_15, ptr addrspace(1) %out
  %lane = extractelement <4 x float> %four, i32 %at
  %changed = insertelement <3 x i32> %three, i32 1, i32 %at
  %byte = load i1, ptr addrspace(1) %flag
  store i1 %byte, ptr addrspace(1) %flag
  ret void
}
