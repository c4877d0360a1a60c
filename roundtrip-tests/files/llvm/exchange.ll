; RUN: koine translate %s --from=ll
; The expected value is written only when the exchange fails.
declare spir_func i1 @_Z30atomic_compare_exchange_strongPU3AS1VU7_AtomiciPU3AS1ii(ptr addrspace(1), ptr addrspace(1), i32)

define spir_kernel void @push(ptr addrspace(1) %head, ptr addrspace(1) %next, i32 %node) {
  br label %again
again:
  %done = call spir_func i1 @_Z30atomic_compare_exchange_strongPU3AS1VU7_AtomiciPU3AS1ii(ptr addrspace(1) %head, ptr addrspace(1) %next, i32 %node)
  br i1 %done, label %end, label %again
end:
  ret void
}
