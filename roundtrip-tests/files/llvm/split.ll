; RUN: koine translate %s --from=ll
; Nine lanes are eight and one. They are a struct only where they are passed on.
define spir_func i32 @is_set(i32 %x) {
  %all = insertelement <9 x i32> zeroinitializer, i32 %x, i32 8
  %set = icmp ne <9 x i32> %all, zeroinitializer
  %wide = zext <9 x i1> %set to <9 x i32>
  %last = extractelement <9 x i32> %wide, i32 8
  ret i32 %last
}

define spir_func <5 x half> @exchange(ptr addrspace(1) %at, <5 x half> %new) {
  %old = load <5 x half>, ptr addrspace(1) %at, align 16
  store <5 x half> %new, ptr addrspace(1) %at, align 16
  ret <5 x half> %old
}
