; RUN: koine translate %s --from=ll
; Nothing that could reach a `freeze` is undefined: not through a call, a shuffle, a shift or a variable.
define internal spir_func i32 @choose(i1 %c, i32 %x) {
  %chosen = select i1 %c, i32 %x, i32 undef
  ret i32 %chosen
}

define spir_kernel void @kernel(ptr addrspace(1) %out, i32 %x, <2 x i32> %pair) {
  %unset = alloca i32
  %read = load i32, ptr %unset
  %chosen = call spir_func i32 @choose(i1 false, i32 %read)
  %shifted = shl i32 %chosen, %x
  %mixed = shufflevector <2 x i32> %pair, <2 x i32> poison, <2 x i32> <i32 1, i32 poison>
  %both = insertelement <2 x i32> %mixed, i32 %shifted, i32 0
  %frozen = freeze <2 x i32> %both
  %zero = sub <2 x i32> %frozen, %frozen
  store <2 x i32> %zero, ptr addrspace(1) %out
  %literal = freeze i32 undef
  store i32 %literal, ptr addrspace(1) %out
  ret void
}
