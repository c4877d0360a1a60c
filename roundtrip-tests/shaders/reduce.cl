// Local memory, barriers, an atomic, and loops that have no merge instruction.
kernel void reduce(global const int *restrict values, local int *partial, volatile global int *total) {
    size_t lane = get_local_id(0);
    partial[lane] = values[get_global_id(0)];
    for (size_t stride = get_local_size(0) / 2; stride > 0; stride /= 2) {
        barrier(CLK_LOCAL_MEM_FENCE);
        if (lane < stride) partial[lane] += partial[lane + stride];
    }
    if (lane == 0) atomic_add(total, partial[0]);
}
