// Counts bytes in 16 bins, first for each work-group and then for all, and finds the fullest of any group's bins.
#define BINS 16

kernel void histogram(global const uchar *bytes, global uint *bins, global uint *peak, uint count) {
  local uint own[BINS];
  for (uint bin = get_local_id(0); bin < BINS; bin += get_local_size(0))
    own[bin] = 0;
  barrier(CLK_LOCAL_MEM_FENCE);
  for (uint i = get_global_id(0); i < count; i += get_global_size(0))
    atomic_inc(&own[bytes[i] >> 4]);
  barrier(CLK_LOCAL_MEM_FENCE);
  for (uint bin = get_local_id(0); bin < BINS; bin += get_local_size(0)) {
    atomic_add(&bins[bin], own[bin]);
    atomic_max(peak, own[bin]);
  }
}
