// Sums of powers, which the optimizer turns into closed forms over integers of 33 bits or more.
kernel void power_sums(global const ushort *limits, global uint4 *sums) {
  uint limit = limits[get_global_id(0)];
  uint first = 0, second = 0, third = 0;
  for (uint i = 0; i < limit; i++) {
    first += i;
    second += i * i;
    third += i * i * i;
  }
  sums[get_global_id(0)] = (uint4)(first, second, third, clz(limit));
}
