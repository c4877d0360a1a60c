// Sums each work-group's share of `values`, by halving in local memory.
kernel void reduction(global const float *values, global float *sums, local float *scratch, uint count) {
  size_t lane = get_local_id(0);
  float sum = 0.0f;
  for (size_t i = get_global_id(0); i < count; i += get_global_size(0))
    sum += values[i];
  scratch[lane] = sum;
  for (size_t reach = get_local_size(0) / 2; reach > 0; reach /= 2) {
    barrier(CLK_LOCAL_MEM_FENCE);
    if (lane < reach)
      scratch[lane] += scratch[lane + reach];
  }
  if (lane == 0)
    sums[get_group_id(0)] = scratch[0];
}
