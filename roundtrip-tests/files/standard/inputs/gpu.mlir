#target = #spirv.target_env<#spirv.vce<v1.0, [Shader], []>, #spirv.resource_limits<>>
module attributes {gpu.container_module} {
gpu.module @m {
  gpu.func @k(%a: f32 {a.b}) workgroup(%w: memref<4xf32, #gpu.address_space<workgroup>> {x.y}) private(%p: memref<4xf32, #gpu.address_space<private>>) kernel attributes {known_block_size = array<i32: 1,2,3>} {
    %0 = gpu.thread_id x upper_bound 4
    %1 = gpu.lane_id
    %2 = gpu.subgroup_id : index
    %c = arith.constant 1 : i32
    %3, %4 = gpu.shuffle xor %a, %c, %c : f32
    %5 = gpu.all_reduce add %a uniform {} : (f32) -> f32
    %6 = gpu.all_reduce %a { ^bb0(%x: f32, %y: f32): gpu.yield %x : f32 } : (f32) -> f32
    %7 = gpu.subgroup_reduce add %a cluster(size = 4, stride = 2) : (f32) -> f32
    %8 = gpu.subgroup_broadcast %a, specific_lane %c : f32
    %9, %10 = gpu.rotate %a, 1, 16 : f32
    %11 = gpu.global_id y
    gpu.printf "a", %a : f32
    gpu.barrier
    %id0 = gpu.block_id z
    %id1 = gpu.block_dim z
    %id2 = gpu.grid_dim z
    %id3 = gpu.cluster_id z
    %id4 = gpu.cluster_dim z
    %id5 = gpu.cluster_block_id z
    %id6 = gpu.cluster_dim_blocks z
    %size = gpu.subgroup_size upper_bound 64 : index
    %count = gpu.num_subgroups : index
    %first = gpu.subgroup_broadcast %a, first_active_lane : f32
    %sum = gpu.subgroup_reduce maximumf %a uniform : (f32) -> f32
    %bytes = gpu.dynamic_shared_memory : memref<?xi8, #gpu.address_space<workgroup>>
    %12 = gpu.warp_execute_on_lane_0(%1)[32] args(%a : f32) -> (f32) { ^bb0(%z: f32): gpu.yield %z : f32 } {foo}
    gpu.return
  }
  gpu.func @matrices(%m: memref<32x32xf16>, %i: index, %h: f16) kernel {
    %a = gpu.subgroup_mma_load_matrix %m[%i, %i] {leadDimension = 32 : index} : memref<32x32xf16> -> !gpu.mma_matrix<16x16xf16, "AOp">
    %b = gpu.subgroup_mma_load_matrix %m[%i, %i] {leadDimension = 32 : index, transpose} : memref<32x32xf16> -> !gpu.mma_matrix<16x16xf16, "BOp">
    %c = gpu.subgroup_mma_constant_matrix %h : !gpu.mma_matrix<16x16xf16, "COp">
    %d = gpu.subgroup_mma_compute %a, %b, %c {b_transpose} : !gpu.mma_matrix<16x16xf16, "AOp">, !gpu.mma_matrix<16x16xf16, "BOp"> -> !gpu.mma_matrix<16x16xf16, "COp">
    %e = gpu.subgroup_mma_elementwise addf %c, %d : (!gpu.mma_matrix<16x16xf16, "COp">, !gpu.mma_matrix<16x16xf16, "COp">) -> !gpu.mma_matrix<16x16xf16, "COp">
    %x = gpu.subgroup_mma_extract_thread_local %e[%i] : !gpu.mma_matrix<16x16xf16, "COp"> -> f16
    %f = gpu.subgroup_mma_insert_thread_local %x, %e[%i] : f16, !gpu.mma_matrix<16x16xf16, "COp"> -> !gpu.mma_matrix<16x16xf16, "COp">
    gpu.subgroup_mma_store_matrix %f, %m[%i, %i] {leadDimension = 32 : index} : !gpu.mma_matrix<16x16xf16, "COp">, memref<32x32xf16>
    gpu.return
  }
  gpu.func @none() kernel {
    gpu.return
  }
  gpu.func @g() -> f32 attributes {sym_visibility = "private"} { %c = arith.constant 1.0 : f32
   gpu.return %c : f32 }
}
func.func @h(%n: index, %f: f32, %c: i32) {
  %t = gpu.wait async
  gpu.wait [%t]
  %t2 = gpu.launch async [%t] clusters(%a1,%a2,%a3) in (%b1 = %n, %b2 = %n, %b3 = %n) blocks(%bx, %by, %bz) in (%gx = %n, %gy = %n, %gz = %n) threads(%tx, %ty, %tz) in (%sx = %n, %sy = %n, %sz = %n) dynamic_shared_memory_size %c module(@a) function(@b) workgroup(%w: memref<4xf32, 3>) private(%p: memref<4xf32, 5>) {
    gpu.terminator
  } {foo}
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %n, %gy = %n, %gz = %n) threads(%tx, %ty, %tz) in (%sx = %n, %sy = %n, %sz = %n) {
    gpu.terminator
  }
  gpu.launch_func @m::@k blocks in (%c, %c, %c) threads in (%c, %c, %c) : i32 args(%f : f32)
  %t3 = gpu.launch_func async [%t] @m::@k clusters in (%n, %n, %n) blocks in (%n, %n, %n) threads in (%n, %n, %n) dynamic_shared_memory_size %c args(%f : f32)
  %m, %t4 = gpu.alloc async [%t] (%n) : memref<?xf32>
  %m2 = gpu.alloc host_shared () : memref<4xf32>
  gpu.dealloc %m : memref<?xf32>
  %t5 = gpu.memcpy async %m, %m : memref<?xf32>, memref<?xf32>
  gpu.memset [%t] %m, %f : memref<?xf32>, f32
  gpu.launch_func <%c : i32> @m::@none blocks in (%n, %n, %n) threads in (%n, %n, %n)
  gpu.wait
  gpu.set_default_device %c
  %u = memref.cast %m : memref<?xf32> to memref<*xf32>
  gpu.host_register %u : memref<*xf32>
  gpu.host_unregister %u : memref<*xf32>
  return
}
func.func @sparse(%n: index, %i: memref<?xindex>, %v: memref<?xf32>, %t: !gpu.async.token) {
  %d, %t0 = gpu.create_dn_tensor async [%t] %v, %n : index into memref<?xf32>
  %coo = gpu.create_coo %n, %n, %n, %i, %i, %v : memref<?xindex>, memref<?xindex>, memref<?xf32>
  %aos = gpu.create_coo_aos %n, %n, %n, %i, %v : memref<?xindex>, memref<?xf32>
  %s, %t1 = gpu.create_csr async %n, %n, %n, %i, %i, %v : memref<?xindex>, memref<?xindex>, memref<?xf32>
  %csc = gpu.create_csc %n, %n, %n, %i, %i, %v : memref<?xindex>, memref<?xindex>, memref<?xf32>
  %bsr = gpu.create_bsr %n, %n, %n, %n, %n, %i, %i, %v : memref<?xindex>, memref<?xindex>, memref<?xf32>
  %half, %t2 = gpu.create_2to4_spmat async [%t] {PRUNE_ONLY} %n, %n, %v : memref<?xf32>
  %size:4 = gpu.spmat_get_size async %s
  gpu.set_csr_pointers %s, %i, %i, %v : memref<?xindex>, memref<?xindex>, memref<?xf32>
  %b0, %t3 = gpu.spmv_buffer_size async %s{TRANSPOSE}, %d, %d into f32
  gpu.spmv %s, %d, %d, %v : memref<?xf32> into f32
  %b1:3 = gpu.spmm_buffer_size async %s, %d{TRANSPOSE}, %d : index, index into f32
  gpu.spmm %s, %d, %d, %v, %v : memref<?xf32>, memref<?xf32> into f32
  %b2, %t4 = gpu.sddmm_buffer_size async %d, %d, %s into f32
  gpu.sddmm %d{CONJUGATE_TRANSPOSE}, %d, %s, %v : memref<?xf32> into f32
  %p, %t5 = gpu.spgemm_create_descr async
  %b3, %t6 = gpu.spgemm_work_estimation_or_compute async [%t] {COMPUTE} %s, %s, %s, %p, %n, %v : f32 into memref<?xf32>
  gpu.spgemm_copy %s, %s, %s, %p : f32
  gpu.spgemm_destroy_descr %p
  gpu.destroy_sp_mat %s
  gpu.destroy_dn_tensor %d
  return
}
func.func private @mappings() attributes {
  ids = [#gpu.block<x>, #gpu.thread<linear_dim_9>, #gpu.warp<y>, #gpu.warpgroup<z>, #gpu.lane<linear_dim_0>],
  others = [#gpu.mask<0xff>, #gpu.memory_space<workgroup>, #gpu.address_space<global>],
  loop = #gpu.loop_dim_map<processor = thread_y, bound = (d0) -> (d0 ceildiv 2), map = (d0)[s0] -> (d0 + s0)>
}
gpu.binary @plain [#gpu.object<#target, "\03\02#\07\00\FF">]
gpu.binary @by_position <#gpu.select_object<1>> {a.b} [
  #gpu.object<#target, properties = {level = 3 : i32}, assembly = "text">,
  #gpu.object<#target, kernels = #gpu.kernel_table<>, fatbin = "">
]
gpu.binary @by_target <#gpu.select_object<#target>> [#gpu.object<#target, kernels = <[
  #gpu.kernel_metadata<"second", (f32) -> (), metadata = {registers = 8 : i32}, arg_attrs = [{a.b}]>,
  #gpu.kernel_metadata<"first", () -> ()>
]>, bin = "code">]
func.func @launch_compiled(%n: index) {
  gpu.launch_func @by_target::@first blocks in (%n, %n, %n) threads in (%n, %n, %n)
  return
}
}
