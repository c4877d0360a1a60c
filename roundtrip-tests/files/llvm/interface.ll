; RUN: koine translate %s --from=ll
; The `select` needs SPIR-V 1.4. A kernel then lists each variable that it reaches, also through an address, and no other.
@pointed_to = addrspace(1) global i32 4
@in_constant = addrspace(1) global i32 4
@unused = addrspace(1) global i32 4
@pointer = addrspace(1) global ptr addrspace(1) @pointed_to

define spir_kernel void @kernel(ptr addrspace(1) %out, i1 %c, {i32, i32} %a, {i32, i32} %b) {
  %chosen = select i1 %c, {i32, i32} %a, {i32, i32} %b
  store {i32, i32} %chosen, ptr addrspace(1) @pointer
  store {ptr addrspace(1), i32} {ptr addrspace(1) @in_constant, i32 1}, ptr addrspace(1) %out
  ret void
}
