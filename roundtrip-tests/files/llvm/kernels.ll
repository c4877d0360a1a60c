; RUN: koine translate %s
; RUN: koine translate %s --triple spirv64 --spirv-emit-op-names
target triple = "spir-unknown-unknown"

@second_name = alias i32 (i8), ptr @index

declare spir_func i32 @_Z12get_local_idj(i32)

define internal spir_func i32 @index(i8 signext %arg0) #0 {
  %1 = call spir_func i32 @_Z12get_local_idj(i32 0)
  ret i32 %1
}

; Another kernel calls it, so its entry point is a wrapper.
define spir_kernel void @inner() !reqd_work_group_size !0 {
"first block":
  %slot = alloca i32
  %lane = call spir_func i32 @second_name(i8 signext 1)
  ret void
}

define spir_kernel void @"outer$2"() {
  call spir_kernel void @inner()
  ret void
}

attributes #0 = { nounwind "frame-pointer"="all" }
!opencl.enable.FP_CONTRACT = !{}
!spirv.ExecutionMode = !{!1}
!0 = !{i32 8, i32 4, i32 1}
!1 = !{ptr @"outer$2", i32 18, i32 2, i32 1, i32 1}
