#version 450
#extension GL_EXT_control_flow_attributes : require
layout(local_size_x = 1) in;
layout(binding = 0) readonly buffer Input { uint given[]; };
layout(binding = 1) buffer Output { uint found[]; };

struct Pair { uvec3 lanes; uint rest[3]; };
uint history = 5;

uint from_nested_loops(uint n) {
  uint seen = 1;
  for (uint i = 0; i < 5; i++) {
    seen += i * n;
    for (uint j = 0; j < i; j++) {
      if ((seen + j) % 11 == 3) return seen;
      if (j == n) break;
    }
    switch (seen % 4) {
      case 0: if (n > 9) return i;
      case 1: continue;
      default: seen ^= 5;
    }
  }
  return seen + 100;
}

uint from_both_arms(uint n) {
  if (n % 2 == 0) { return n / 2; } else { history += n; return 3 * n + 1; }
}

void through_parameters(inout Pair pair, uint n) {
  if (n == 4) return;
  pair.lanes.zx += uvec2(n, pair.rest[1]);
  pair.rest[n % 3] = pair.lanes.y;
}

void main() {
  uint n = given[gl_GlobalInvocationID.x];
  Pair pair = Pair(uvec3(1, n, 3), uint[3](4, 5, 6));
  uint table[4] = uint[4](9, 8, 7, 6);
  uint sum = 0;
  [[unroll]] for (int i = 0; i < 3; i++) {
    [[unroll]] for (int j = i; j < 3; j++) sum = sum * 3 + pair.rest[j] + (n > j ? table[i] : 0);
  }
  for (uint i = 0; i < 40 && i < from_both_arms(n); i += from_both_arms(i) % 3 + 1) {
    through_parameters(pair, i);
  }
  do {
    if (n > 12) break;
    sum += table[n % 4];
  } while (false);
  if (false) sum = 0;
  uint dead = n;
  for (uint i = 0; i < n; i++) { if (dead > 9) break; dead += i; }
  for (uint i = 0; i < dead; i++) { if (i > 2) dead--; }
  uint steps = 0;
  for (uint left = n; left > 2; steps++) { if (left % 3 == 0) { if (left > 10) break; } left /= 2; }
  sum += steps;
  found[gl_GlobalInvocationID.x] = 1;
  found[gl_GlobalInvocationID.x] += sum + from_nested_loops(n) + history + pair.lanes.x * pair.lanes.z + pair.rest[2];
}
