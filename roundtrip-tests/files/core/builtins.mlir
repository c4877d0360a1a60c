// RUN: koine opt %s
// One use of every overload row.

!flat = !core.texture<sampled, d2, f32>
!layers = !core.texture<sampled, d2_array, f32>
!volume = !core.texture<sampled, d3, si32>
!depth = !core.texture<depth, d2, f32>
!samples = !core.texture<multisampled, d2, f32>
!image = !core.texture<storage, d2, f32, format = rgba8unorm, access = read_write>
!video = !core.texture<external, d2, f32>
!attachment = !core.texture<input_attachment, d2, f32>

core.module {
  core.func @unary(%si32: si32, %i1: i1) {
    %0 = core.neg %si32 : si32
    %1 = core.not %i1 : i1
    %2 = core.complement %si32 : si32
    core.return
  }
  core.func @binary(%ui32: ui32, %si32: si32) {
    %0 = core.add %ui32, %ui32 : ui32
    %1 = core.sub %ui32, %ui32 : ui32
    %2 = core.mul %ui32, %ui32 : ui32
    %3 = core.div %ui32, %ui32 : ui32
    %4 = core.rem %ui32, %ui32 : ui32
    %5 = core.and %ui32, %ui32 : ui32
    %6 = core.or %ui32, %ui32 : ui32
    %7 = core.xor %ui32, %ui32 : ui32
    %8 = core.shl %si32, %ui32 : (si32, ui32) -> si32
    %9 = core.shr %si32, %ui32 : (si32, ui32) -> si32
    core.return
  }
  core.func @compare(%f32x2: vector<2xf32>, %ui32x2: vector<2xui32>) {
    %0 = core.eq %f32x2, %f32x2 : (vector<2xf32>, vector<2xf32>) -> vector<2xi1>
    %1 = core.ne %f32x2, %f32x2 : (vector<2xf32>, vector<2xf32>) -> vector<2xi1>
    %2 = core.lt %ui32x2, %ui32x2 : (vector<2xui32>, vector<2xui32>) -> vector<2xi1>
    %3 = core.le %ui32x2, %ui32x2 : (vector<2xui32>, vector<2xui32>) -> vector<2xi1>
    %4 = core.gt %ui32x2, %ui32x2 : (vector<2xui32>, vector<2xui32>) -> vector<2xi1>
    %5 = core.ge %ui32x2, %ui32x2 : (vector<2xui32>, vector<2xui32>) -> vector<2xi1>
    core.return
  }
  core.func @math(%ui32: ui32, %si32: si32, %f32: f32, %i1: i1, %i1x2: vector<2xi1>, %f32x2: vector<2xf32>) {
    %0 = core.abs %ui32 : ui32
    %1 = core.sign %si32 : si32
    %2 = core.min %ui32, %ui32 : ui32
    %3 = core.max %ui32, %ui32 : ui32
    %4 = core.clamp %ui32, %ui32, %ui32 : ui32
    %5 = core.saturate %f32 : f32
    %6 = core.select %i1, %f32, %f32 : (i1, f32, f32) -> f32
    %7 = core.select %i1x2, %f32x2, %f32x2 : (vector<2xi1>, vector<2xf32>, vector<2xf32>) -> vector<2xf32>
    %8 = core.floor %f32 : f32
    %9 = core.ceil %f32 : f32
    %10 = core.trunc %f32 : f32
    %11 = core.round %f32 : f32
    %12 = core.fract %f32 : f32
    %13:2 = core.modf %f32 : (f32) -> (f32, f32)
    %14:2 = core.frexp %f32 : (f32) -> (f32, si32)
    %15 = core.ldexp %f32, %si32 : (f32, si32) -> f32
    %16 = core.fma %f32, %f32, %f32 : f32
    %17 = core.reciprocal %f32 : f32
    %18 = core.sqrt %f32 : f32
    %19 = core.inverse_sqrt %f32 : f32
    %20 = core.mix %f32, %f32, %f32 : f32
    %21 = core.step %f32, %f32 : f32
    %22 = core.smoothstep %f32, %f32, %f32 : f32
    %23 = core.is_nan %f32x2 : (vector<2xf32>) -> vector<2xi1>
    %24 = core.is_inf %f32x2 : (vector<2xf32>) -> vector<2xi1>
    %25 = core.quantize_to_f16 %f32 : f32
    %26 = core.exp %f32 : f32
    %27 = core.exp2 %f32 : f32
    %28 = core.log %f32 : f32
    %29 = core.log2 %f32 : f32
    %30 = core.pow %f32, %f32 : f32
    %31 = core.degrees %f32 : f32
    %32 = core.radians %f32 : f32
    %33 = core.sin %f32 : f32
    %34 = core.cos %f32 : f32
    %35 = core.tan %f32 : f32
    %36 = core.asin %f32 : f32
    %37 = core.acos %f32 : f32
    %38 = core.atan %f32 : f32
    %39 = core.atan2 %f32, %f32 : f32
    %40 = core.sinh %f32 : f32
    %41 = core.cosh %f32 : f32
    %42 = core.tanh %f32 : f32
    %43 = core.asinh %f32 : f32
    %44 = core.acosh %f32 : f32
    %45 = core.atanh %f32 : f32
    core.return
  }
  core.func @geometry(
      %i1x2: vector<2xi1>, %ui32x3: vector<3xui32>, %f32x3: vector<3xf32>,
      %f32x2: vector<2xf32>, %f32: f32, %m4x3: !core.matrix<4x3xf32>,
      %m2x4: !core.matrix<2x4xf32>, %m2x3: !core.matrix<2x3xf32>, %m2x2: !core.matrix<2x2xf32>) {
    %0 = core.all %i1x2 : (vector<2xi1>) -> i1
    %1 = core.any %i1x2 : (vector<2xi1>) -> i1
    %2 = core.dot %ui32x3, %ui32x3 : (vector<3xui32>, vector<3xui32>) -> ui32
    %3 = core.cross %f32x3, %f32x3 : vector<3xf32>
    %4 = core.length %f32x2 : (vector<2xf32>) -> f32
    %5 = core.distance %f32x2, %f32x2 : (vector<2xf32>, vector<2xf32>) -> f32
    %6 = core.normalize %f32x3 : vector<3xf32>
    %7 = core.face_forward %f32x3, %f32x3, %f32x3 : vector<3xf32>
    %8 = core.reflect %f32x3, %f32x3 : vector<3xf32>
    %9 = core.refract %f32x3, %f32x3, %f32 : (vector<3xf32>, vector<3xf32>, f32) -> vector<3xf32>
    %10 = core.matrix_multiply %m4x3, %m2x4 : (!core.matrix<4x3xf32>, !core.matrix<2x4xf32>) -> !core.matrix<2x3xf32>
    %11 = core.matrix_multiply %m2x3, %f32x2 : (!core.matrix<2x3xf32>, vector<2xf32>) -> vector<3xf32>
    %12 = core.matrix_multiply %f32x3, %m2x3 : (vector<3xf32>, !core.matrix<2x3xf32>) -> vector<2xf32>
    %13 = core.matrix_multiply %m2x3, %f32 : (!core.matrix<2x3xf32>, f32) -> !core.matrix<2x3xf32>
    %14 = core.transpose %m2x3 : (!core.matrix<2x3xf32>) -> !core.matrix<3x2xf32>
    %15 = core.determinant %m2x2 : (!core.matrix<2x2xf32>) -> f32
    %16 = core.inverse %m2x2 : !core.matrix<2x2xf32>
    core.return
  }
  core.func @bits(%si32: si32, %ui32: ui32) {
    %0 = core.count_leading_zeros %si32 : si32
    %1 = core.count_trailing_zeros %si32 : si32
    %2 = core.count_one_bits %si32 : si32
    %3 = core.first_leading_bit %si32 : si32
    %4 = core.first_trailing_bit %si32 : si32
    %5 = core.reverse_bits %si32 : si32
    %6 = core.extract_bits %si32, %ui32, %ui32 : (si32, ui32, ui32) -> si32
    %7 = core.insert_bits %si32, %si32, %ui32, %ui32 : (si32, si32, ui32, ui32) -> si32
    %8 = core.mul_high %si32, %si32 : si32
    core.return
  }
  core.func @flag(%si32x2: vector<2xsi32>) {
    %0 = core.zero_flag %si32x2 : (vector<2xsi32>) -> vector<2xi1>
    %1 = core.sign_flag %si32x2 : (vector<2xsi32>) -> vector<2xi1>
    %2 = core.add_carry_flag %si32x2, %si32x2 : (vector<2xsi32>, vector<2xsi32>) -> vector<2xi1>
    %3 = core.add_overflow_flag %si32x2, %si32x2 : (vector<2xsi32>, vector<2xsi32>) -> vector<2xi1>
    %4 = core.sub_carry_flag %si32x2, %si32x2 : (vector<2xsi32>, vector<2xsi32>) -> vector<2xi1>
    %5 = core.sub_overflow_flag %si32x2, %si32x2 : (vector<2xsi32>, vector<2xsi32>) -> vector<2xi1>
    core.return
  }
  core.func @pack(
      %f32x4: vector<4xf32>, %f32x2: vector<2xf32>, %si32x4: vector<4xsi32>,
      %ui32x4: vector<4xui32>, %f16x2: vector<2xf16>, %ui32x2: vector<2xui32>,
      %ui32: ui32, %ui64: ui64, %f64: f64) {
    %0 = core.pack4x8_snorm %f32x4 : (vector<4xf32>) -> ui32
    %1 = core.pack4x8_unorm %f32x4 : (vector<4xf32>) -> ui32
    %2 = core.pack2x16_snorm %f32x2 : (vector<2xf32>) -> ui32
    %3 = core.pack2x16_unorm %f32x2 : (vector<2xf32>) -> ui32
    %4 = core.pack2x16_float %f32x2 : (vector<2xf32>) -> ui32
    %5 = core.pack4x_i8 %si32x4 : (vector<4xsi32>) -> ui32
    %6 = core.pack4x_u8 %ui32x4 : (vector<4xui32>) -> ui32
    %7 = core.pack4x_i8_clamp %si32x4 : (vector<4xsi32>) -> ui32
    %8 = core.pack4x_u8_clamp %ui32x4 : (vector<4xui32>) -> ui32
    %9 = core.pack2x16 %f16x2 : (vector<2xf16>) -> ui32
    %10 = core.pack2x32 %ui32x2 : (vector<2xui32>) -> ui64
    %11 = core.pack2x32_double %ui32x2 : (vector<2xui32>) -> f64
    %12 = core.unpack4x8_snorm %ui32 : (ui32) -> vector<4xf32>
    %13 = core.unpack4x8_unorm %ui32 : (ui32) -> vector<4xf32>
    %14 = core.unpack2x16_snorm %ui32 : (ui32) -> vector<2xf32>
    %15 = core.unpack2x16_unorm %ui32 : (ui32) -> vector<2xf32>
    %16 = core.unpack2x16_float %ui32 : (ui32) -> vector<2xf32>
    %17 = core.unpack4x_i8 %ui32 : (ui32) -> vector<4xsi32>
    %18 = core.unpack4x_u8 %ui32 : (ui32) -> vector<4xui32>
    %19 = core.unpack2x16 %ui32 : (ui32) -> vector<2xf16>
    %20 = core.unpack2x32 %ui64 : (ui64) -> vector<2xui32>
    %21 = core.unpack2x32_double %f64 : (f64) -> vector<2xui32>
    %22 = core.dot4_i8_packed %ui32, %ui32 : (ui32, ui32) -> si32
    %23 = core.dot4_u8_packed %ui32, %ui32 : ui32
    core.return
  }
  core.func @derivative(%f32: f32) {
    %0 = core.dpdx %f32 : f32
    %1 = core.dpdx_coarse %f32 : f32
    %2 = core.dpdx_fine %f32 : f32
    %3 = core.dpdy %f32 : f32
    %4 = core.dpdy_coarse %f32 : f32
    %5 = core.dpdy_fine %f32 : f32
    %6 = core.fwidth %f32 : f32
    %7 = core.fwidth_coarse %f32 : f32
    %8 = core.fwidth_fine %f32 : f32
    core.return
  }
  core.func @atomic(
      %workgroup_ui32: !core.ptr<workgroup, ui32>, %storage_atomic_ui32: !core.ptr<storage, !core.atomic<ui32>>, %ui32: ui32,
      %storage_atomic_si32: !core.ptr<storage, !core.atomic<si32>>, %si32: si32) {
    %0 = core.atomic_load %workgroup_ui32 : (!core.ptr<workgroup, ui32>) -> ui32
    core.atomic_store %storage_atomic_ui32, %ui32 : (!core.ptr<storage, !core.atomic<ui32>>, ui32) -> ()
    %1 = core.atomic_exchange %storage_atomic_ui32, %ui32 : (!core.ptr<storage, !core.atomic<ui32>>, ui32) -> ui32
    %2 = core.atomic_add %storage_atomic_ui32, %ui32 : (!core.ptr<storage, !core.atomic<ui32>>, ui32) -> ui32
    %3 = core.atomic_sub %storage_atomic_si32, %si32 : (!core.ptr<storage, !core.atomic<si32>>, si32) -> si32
    %4 = core.atomic_min %storage_atomic_si32, %si32 : (!core.ptr<storage, !core.atomic<si32>>, si32) -> si32
    %5 = core.atomic_max %storage_atomic_si32, %si32 : (!core.ptr<storage, !core.atomic<si32>>, si32) -> si32
    %6 = core.atomic_and %storage_atomic_si32, %si32 : (!core.ptr<storage, !core.atomic<si32>>, si32) -> si32
    %7 = core.atomic_or %storage_atomic_si32, %si32 : (!core.ptr<storage, !core.atomic<si32>>, si32) -> si32
    %8 = core.atomic_xor %storage_atomic_si32, %si32 : (!core.ptr<storage, !core.atomic<si32>>, si32) -> si32
    %9:2 = core.atomic_compare_exchange %storage_atomic_si32, %si32, %si32 : (!core.ptr<storage, !core.atomic<si32>>, si32, si32) -> (si32, i1)
    %10:2 = core.atomic_compare_exchange_weak %storage_atomic_si32, %si32, %si32 : (!core.ptr<storage, !core.atomic<si32>>, si32, si32) -> (si32, i1)
    core.return
  }
  core.func @barrier(%workgroup_ui32: !core.ptr<workgroup, ui32>) {
    core.workgroup_barrier
    core.storage_barrier
    core.texture_barrier
    core.subgroup_barrier
    core.workgroup_fence
    core.storage_fence
    core.texture_fence
    %0 = core.workgroup_uniform_load %workgroup_ui32 : (!core.ptr<workgroup, ui32>) -> ui32
    core.return
  }
  core.func @subgroup(%i1: i1, %ui32: ui32, %si32: si32) {
    %0 = core.subgroup_elect : i1
    %1 = core.subgroup_ballot %i1 : (i1) -> vector<4xui32>
    %2 = core.subgroup_all %i1 : i1
    %3 = core.subgroup_any %i1 : i1
    %4 = core.subgroup_broadcast %ui32, %ui32 : ui32
    %5 = core.subgroup_broadcast_first %ui32 : ui32
    %6 = core.subgroup_shuffle %ui32, %ui32 : ui32
    %7 = core.subgroup_shuffle_xor %ui32, %ui32 : ui32
    %8 = core.subgroup_shuffle_up %ui32, %ui32 : ui32
    %9 = core.subgroup_shuffle_down %ui32, %ui32 : ui32
    %10 = core.subgroup_add %ui32 : ui32
    %11 = core.subgroup_inclusive_add %ui32 : ui32
    %12 = core.subgroup_exclusive_add %ui32 : ui32
    %13 = core.subgroup_mul %ui32 : ui32
    %14 = core.subgroup_inclusive_mul %ui32 : ui32
    %15 = core.subgroup_exclusive_mul %ui32 : ui32
    %16 = core.subgroup_min %ui32 : ui32
    %17 = core.subgroup_max %ui32 : ui32
    %18 = core.subgroup_and %si32 : si32
    %19 = core.subgroup_or %si32 : si32
    %20 = core.subgroup_xor %si32 : si32
    %size = core.constant 4 : ui32
    %cluster_add = core.subgroup_clustered_add %si32, %size : (si32, ui32) -> si32
    %cluster_mul = core.subgroup_clustered_mul %si32, %size : (si32, ui32) -> si32
    %cluster_min = core.subgroup_clustered_min %si32, %size : (si32, ui32) -> si32
    %cluster_max = core.subgroup_clustered_max %si32, %size : (si32, ui32) -> si32
    %cluster_and = core.subgroup_clustered_and %si32, %size : (si32, ui32) -> si32
    %cluster_or = core.subgroup_clustered_or %si32, %size : (si32, ui32) -> si32
    %cluster_xor = core.subgroup_clustered_xor %si32, %size : (si32, ui32) -> si32
    %21 = core.quad_broadcast %ui32, %ui32 : ui32
    %22 = core.quad_swap_x %ui32 : ui32
    %23 = core.quad_swap_y %ui32 : ui32
    %24 = core.quad_swap_diagonal %ui32 : ui32
    core.return
  }
  core.func @textureop(
      %volume: !volume, %layers: !layers, %ui32: ui32,
      %samples: !samples, %ui32x2: vector<2xui32>, %image: !image,
      %f32x4: vector<4xf32>, %sampler: !core.sampler, %f32x2: vector<2xf32>,
      %f32: f32, %depth: !depth, %comparison_sampler: !core.comparison_sampler,
      %si32x2: vector<2xsi32>, %video: !video, %flat: !flat,
      %attachment: !attachment) {
    %0 = core.texture_dimensions %volume : (!volume) -> vector<3xui32>
    %1 = core.texture_dimensions %layers, %ui32 : (!layers, ui32) -> vector<2xui32>
    %2 = core.texture_num_layers %layers : (!layers) -> ui32
    %3 = core.texture_num_levels %layers : (!layers) -> ui32
    %4 = core.texture_num_samples %samples : (!samples) -> ui32
    %5 = core.texture_load %layers, %ui32x2, %ui32, %ui32 : (!layers, vector<2xui32>, ui32, ui32) -> vector<4xf32>
    %6 = core.texture_load %samples, %ui32x2, %ui32 : (!samples, vector<2xui32>, ui32) -> vector<4xf32>
    %7 = core.texture_load %image, %ui32x2 : (!image, vector<2xui32>) -> vector<4xf32>
    core.texture_store %image, %ui32x2, %f32x4 : (!image, vector<2xui32>, vector<4xf32>) -> ()
    %8 = core.texture_sample %layers, %sampler, %f32x2, %ui32 : (!layers, !core.sampler, vector<2xf32>, ui32) -> vector<4xf32>
    %9 = core.texture_sample_bias %layers, %sampler, %f32x2, %ui32, %f32 : (!layers, !core.sampler, vector<2xf32>, ui32, f32) -> vector<4xf32>
    %10 = core.texture_sample_level %layers, %sampler, %f32x2, %ui32, %f32 : (!layers, !core.sampler, vector<2xf32>, ui32, f32) -> vector<4xf32>
    %11 = core.texture_sample_grad %layers, %sampler, %f32x2, %ui32, %f32x2, %f32x2 : (!layers, !core.sampler, vector<2xf32>, ui32, vector<2xf32>, vector<2xf32>) -> vector<4xf32>
    %12 = core.texture_sample_compare %depth, %comparison_sampler, %f32x2, %f32, %si32x2 : (!depth, !core.comparison_sampler, vector<2xf32>, f32, vector<2xsi32>) -> f32
    %13 = core.texture_sample_compare %depth, %comparison_sampler, %f32x2, %f32, %f32, %si32x2 : (!depth, !core.comparison_sampler, vector<2xf32>, f32, f32, vector<2xsi32>) -> f32
    %14 = core.texture_sample_compare_level %depth, %comparison_sampler, %f32x2, %f32, %si32x2 : (!depth, !core.comparison_sampler, vector<2xf32>, f32, vector<2xsi32>) -> f32
    %15 = core.texture_sample_compare_level %depth, %comparison_sampler, %f32x2, %f32, %f32, %si32x2 : (!depth, !core.comparison_sampler, vector<2xf32>, f32, f32, vector<2xsi32>) -> f32
    %16 = core.texture_sample_compare_grad %depth, %comparison_sampler, %f32x2, %f32, %f32x2, %f32x2, %si32x2 : (!depth, !core.comparison_sampler, vector<2xf32>, f32, vector<2xf32>, vector<2xf32>, vector<2xsi32>) -> f32
    %17 = core.texture_sample_base_clamp_to_edge %video, %sampler, %f32x2 : (!video, !core.sampler, vector<2xf32>) -> vector<4xf32>
    %18 = core.texture_gather %ui32, %flat, %sampler, %f32x2 : (ui32, !flat, !core.sampler, vector<2xf32>) -> vector<4xf32>
    %19 = core.texture_gather %depth, %sampler, %f32x2, %si32x2 : (!depth, !core.sampler, vector<2xf32>, vector<2xsi32>) -> vector<4xf32>
    %20 = core.texture_gather_compare %depth, %comparison_sampler, %f32x2, %f32, %si32x2 : (!depth, !core.comparison_sampler, vector<2xf32>, f32, vector<2xsi32>) -> vector<4xf32>
    %21 = core.texture_query_lod %flat, %comparison_sampler, %f32x2 : (!flat, !core.comparison_sampler, vector<2xf32>) -> vector<2xf32>
    %22 = core.input_attachment_load %attachment : (!attachment) -> vector<4xf32>
    core.return
  }
  core.func @resource(
      %storage_array_xf32: !core.ptr<storage, !core.array<? x f32>>, %combined_flat: !core.combined<!flat>) {
    %0 = core.array_length %storage_array_xf32 : (!core.ptr<storage, !core.array<? x f32>>) -> ui32
    %1 = core.texture_of %combined_flat : (!core.combined<!flat>) -> !flat
    %2 = core.sampler_of %combined_flat : (!core.combined<!flat>) -> !core.sampler
    core.return
  }
}
