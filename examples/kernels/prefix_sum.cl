// The running total within each work-group. Two halves of local memory swap roles at each step.
kernel void prefix_sum(global const int *values, global long *totals, local long *scratch) {
  size_t lane = get_local_id(0), lanes = get_local_size(0);
  local long *current = scratch, *next = scratch + lanes;
  current[lane] = values[get_global_id(0)];
  for (size_t reach = 1; reach < lanes; reach <<= 1) {
    barrier(CLK_LOCAL_MEM_FENCE);
    next[lane] = current[lane] + (lane >= reach ? current[lane - reach] : 0);
    local long *old = current;
    current = next;
    next = old;
  }
  totals[get_global_id(0)] = current[lane];
}
