; RUN: koine reflect %s

target triple = "spirv64-unknown-unknown"

define spir_kernel void @fill(ptr addrspace(1) %values, float %value) {
  store float %value, ptr addrspace(1) %values
  ret void
}
