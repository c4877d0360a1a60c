// Calls each family of OpenCL's built-in functions. It is translated and validated, but never run.
#pragma OPENCL EXTENSION cl_khr_fp16 : enable
#pragma OPENCL EXTENSION cl_khr_fp64 : enable

kernel void work_items(global size_t *out, uint axis) {
  *out = get_work_dim() + get_global_id(axis) + get_global_size(5) + get_global_offset(1) + get_global_linear_id()
       + get_local_id(2) + get_local_size(axis) + get_enqueued_local_size(0) + get_local_linear_id() + get_group_id(0)
       + get_num_groups(0) + get_sub_group_size() + get_max_sub_group_size() + get_num_sub_groups() + get_sub_group_id()
       + get_enqueued_num_sub_groups() + get_sub_group_local_id() + get_sub_group_eq_mask().x;
}

kernel void floats(global float4 *v, global double *d, global half2 *h, global int4 *n, float s) {
  float4 x = v[0], y = v[1], whole;
  v[2] = acospi(x) + atan2(x, y) + fdim(x, y) + fmin(x, s) + mad(x, y, x) + native_recip(x) + half_powr(x, y) + min(x, s)
       + clamp(x, s, s) + mix(x, y, s) + step(s, x) + smoothstep(s, s, x) + sign(x) + ldexp(x, n->x) + pown(x, *n)
       + rootn(x, *n) + fract(x, &whole) + modf(x, v) + sincos(x, &whole) + frexp(x, n) + lgamma_r(x, n) + remquo(x, y, n)
       + nan(as_uint4(*n)) + cross(x, y) + normalize(x) + fast_normalize(x) + length(x) + distance(x, y) + dot(s, s)
       + length(s) + bitselect(x, y, x) + select(x, y, *n) + shuffle(x.xy, as_uint4(*n)) + shuffle2(x, y, as_uint4(*n));
  *n = ilogb(x) + isequal(x, y) + isnotequal(x, y) + islessgreater(x, y) + isordered(x, y) + isnan(x) + signbit(x)
     + isfinite(s) + isgreater(*d, d[1]) + all(*n) + any(n->x);
  *d = cbrt(*d) + select(*d, d[1], (long)n->x) + isinf((double2)*d).x;
  *h = exp(*h) + convert_half2(isless(h[0], h[1]));
}

kernel void integers(global char2 *c, global ushort *s, global int4 *i, global ulong *l) {
  *c = add_sat(c[0], c[1]) + hadd(c[0], c[1]) + as_char2(abs(*c)) + max(*c, c->x) + rotate(c[0], c[1]) + clz(*c);
  *s = upsample(c->x, (uchar)c->y) + abs_diff(s[0], s[1]) + mad_sat(s[0], s[1], s[2]) + ctz(*s);
  *i = mul24(i[0], i[1]) + mad24(i[0], i[1], i[2]) + clamp(*i, 0, 9) + mad_hi(i[0], i[1], i[2]) + popcount(*i);
  *l = upsample((uint)i->x, (uint)i->y) + sub_sat(l[0], l[1]) + rhadd(l[0], l[1]);
}

kernel void conversions(global int *i, global uint *u, global float2 *f, global double2 *d, global char *c) {
  *i = convert_int_sat(*u) + convert_int(*u) + convert_int_rtn(f->x) + convert_int_sat(*c) + convert_int_rte(*i);
  *u = convert_uint_sat(*c) + convert_uint_sat_rtp(d->x) + convert_uchar_sat(*u);
  *f = convert_float2_rtz(*d) + convert_float2(*f) + convert_float_rtp(*u);
  *c = convert_char_sat(*i);
}

kernel void transfers(global float *f, constant short *s, global half *h, local float4 *near, global float4 *far) {
  vstore16(vload16(1, f), 2, f);
  vstore2(convert_float2(vload2(0, s)) + vload_half(1, h) + vload_half2(1, h) + vloada_half3(1, h).xy, 0, f);
  vstore_half(*f, 0, h);
  vstore_half_rtz((double)*f, 0, h);
  vstore_half4(*far, 0, h);
  vstorea_half3_rtp(far->xyz, 0, h);
  prefetch(far, 4);
  event_t copied = async_work_group_copy(near, far, 8, 0);
  copied = async_work_group_strided_copy(far, near, 4, 2, copied);
  wait_group_events(1, &copied);
  float *anywhere = *f > 0 ? (float *)f : (float *)near;
  printf("%p %p %u %v2hlf %s\n", to_global(anywhere), to_local(anywhere), get_fence(anywhere), far->xy, "done");
}

kernel void atomics(global int *i, local uint *u, global float *f, global atomic_int *a, global atomic_ulong *l,
                    global atomic_float *g, global atomic_flag *flag, memory_order order) {
  *i = atomic_sub(i, 1) + atomic_dec(u) + atomic_min(u, 2) + atomic_cmpxchg(i, 1, 2) + atomic_xchg(f, 1.0f) + atom_or(i, 4);
  atomic_init(a, 0);
  atomic_store_explicit(a, atomic_load(a), memory_order_release, memory_scope_work_group);
  atomic_fetch_max_explicit(l, atomic_exchange(l, 1), order);
  float expected = atomic_load_explicit(g, memory_order_acquire);
  while (!atomic_compare_exchange_weak_explicit(g, &expected, expected + 1, memory_order_acq_rel, memory_order_relaxed)) {}
  if (atomic_flag_test_and_set(flag))
    atomic_flag_clear_explicit(flag, memory_order_release);
  mem_fence(CLK_GLOBAL_MEM_FENCE);
  atomic_work_item_fence(CLK_LOCAL_MEM_FENCE | CLK_IMAGE_MEM_FENCE, memory_order_acquire, memory_scope_sub_group);
  work_group_barrier(*u, memory_scope_device);
  sub_group_barrier(0);
}

kernel void groups(global int *i, global uint *u, global float *f) {
  *i = work_group_all(*i) + sub_group_any(*i) + work_group_broadcast(*i, 1, 2) + work_group_reduce_min(*i) + sub_group_elect()
     + sub_group_non_uniform_all_equal(*f) + sub_group_non_uniform_reduce_logical_xor(*i) + sub_group_shuffle_up(*i, 1);
  *u = sub_group_scan_exclusive_max(*u) + sub_group_ballot_bit_count(sub_group_ballot(*i)) + sub_group_broadcast(*u, 0)
     + sub_group_non_uniform_scan_inclusive_and(*u) + sub_group_rotate(*u, 1);
  *f = work_group_scan_inclusive_add(*f) + sub_group_clustered_reduce_mul(*f, 4) + sub_group_broadcast_first(*f);
}

constant sampler_t SMOOTH = CLK_NORMALIZED_COORDS_TRUE | CLK_ADDRESS_REPEAT | CLK_FILTER_LINEAR;

kernel void images(read_only image2d_t flat, read_only image3d_t volume, write_only image2d_array_t layers,
                   read_write image1d_t row, read_only image1d_buffer_t texels, read_only image2d_depth_t depths,
                   sampler_t sampler, global int4 *sizes) {
  float4 color = read_imagef(flat, SMOOTH, (float2)0.5f) + read_imagef(volume, sampler, *sizes) + read_imagef(texels, 3)
               + read_imagef(depths, sampler, sizes->xy) + read_imagef(depths, sizes->xy);
  write_imagef(layers, *sizes, color);
  write_imageui(row, 1, read_imageui(row, 0));
  *sizes = get_image_dim(volume) + get_image_dim(flat).xyxy + get_image_width(texels) + get_image_height(layers)
         + (int)get_image_array_size(layers) + get_image_channel_order(row) + get_image_channel_data_type(flat);
}
