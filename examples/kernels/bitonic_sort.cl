// Sorts each work-group's records by key.
typedef struct {
  short key;
  uchar tag;
  uint payload[3];
} Record;

static void order(global Record *low, global Record *high) {
  if (low->key > high->key) {
    Record kept = *low;
    *low = *high;
    *high = kept;
  }
}

kernel void bitonic_sort(global Record *records) {
  uint lane = get_local_id(0), lanes = get_local_size(0);
  global Record *own = records + get_group_id(0) * lanes;
  for (uint run = 2; run <= lanes; run *= 2) {
    for (uint reach = run / 2; reach > 0; reach /= 2) {
      uint other = lane ^ reach;
      bool rises = (lane & run) == 0;
      if (other > lane)
        order(&own[rises ? lane : other], &own[rises ? other : lane]);
      barrier(CLK_GLOBAL_MEM_FENCE);
    }
  }
}
