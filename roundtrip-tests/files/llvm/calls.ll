; RUN: koine translate %s
@__spirv_BuiltInWorkgroupId = external addrspace(1) constant <3 x i32>

declare i64 @_Z15get_global_sizej(i32)
declare <2 x i16> @_Z3maxDv2_tt(<2 x i16>, i16)
declare <2 x i8> @_Z22convert_uchar2_sat_rtzDv2_f(<2 x float>)
declare <2 x i32> @_Z5isnanDv2_f(<2 x float>)
declare void @_Z7barrierj(i32)
declare i32 @_Z10atomic_minPU3AS1Vjj(ptr addrspace(1), i32)
declare <2 x float> @_Z6vload2mPU3AS1Kf(i64, ptr addrspace(1))
declare float @_Z30__spirv_ConvertUToF_Rfloat_rtnj(i32)
declare i8 @__spirv_ConvertFToS_Rchar_sat_rte(float)
declare <2 x float> @__spirv_VectorTimesScalar(<2 x float>, float)
declare float @_Z15__spirv_ocl_expf(float)
declare i32 @__spirv_GroupIAdd(i32, i32, i32)
declare i32 @_Z20__spirv_SpecConstantii(i32, i32)
declare void @_Z9elsewherePi(ptr addrspace(1))

define spir_kernel void @library(ptr addrspace(1) %counts, ptr addrspace(1) %reals, <2 x i16> %v, i32 %axis) {
  %size = call i64 @_Z15get_global_sizej(i32 %axis)
  %group = load i32, ptr addrspace(1) getelementptr (i8, ptr addrspace(1) @__spirv_BuiltInWorkgroupId, i64 4)
  %most = call <2 x i16> @_Z3maxDv2_tt(<2 x i16> %v, i16 9)
  %two = call <2 x float> @_Z6vload2mPU3AS1Kf(i64 %size, ptr addrspace(1) %reals)
  %bytes = call <2 x i8> @_Z22convert_uchar2_sat_rtzDv2_f(<2 x float> %two)
  %nans = call <2 x i32> @_Z5isnanDv2_f(<2 x float> %two)
  call void @_Z7barrierj(i32 1)
  %least = call i32 @_Z10atomic_minPU3AS1Vjj(ptr addrspace(1) %counts, i32 %group)
  %real = call float @_Z30__spirv_ConvertUToF_Rfloat_rtnj(i32 %least)
  %byte = call i8 @__spirv_ConvertFToS_Rchar_sat_rte(float %real)
  %scaled = call <2 x float> @__spirv_VectorTimesScalar(<2 x float> %two, float %real)
  %grown = call float @_Z15__spirv_ocl_expf(float %real)
  %chosen = call i32 @_Z20__spirv_SpecConstantii(i32 3, i32 42)
  %total = call i32 @__spirv_GroupIAdd(i32 2, i32 1, i32 %chosen)
  call void @llvm.lifetime.start.p1(ptr addrspace(1) %counts)
  %fused = tail call float @llvm.fmuladd.f32(float %real, float %grown, float 1.0)
  call void @_Z9elsewherePi(ptr addrspace(1) %counts)
  ret void
}
