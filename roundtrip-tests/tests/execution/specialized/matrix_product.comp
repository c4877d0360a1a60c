#version 450
// c = a * b for square matrices. A workgroup makes one tile of c, and each invocation a square of it.
layout(local_size_x_id = 0) in;
layout(constant_id = 0) const uint THREADS = 64;
layout(constant_id = 1) const uint TILE = 32;
layout(constant_id = 2) const uint SQUARE = 64;
layout(constant_id = 3) const uint DEPTH = 16;
const uint SQUARES_ACROSS = TILE / SQUARE;

layout(binding = 0) readonly buffer Inputs { float inputs[]; };
layout(binding = 1) writeonly buffer Product { float c[]; };
const uint SIDE = 16;

shared float tile_a[TILE * (DEPTH + 1)];
shared float tile_b[DEPTH * TILE];

void main() {
  uint thread = gl_LocalInvocationID.x;
  uvec2 corner = gl_WorkGroupID.xy * TILE;
  uvec2 square = uvec2(thread % SQUARES_ACROSS, thread / SQUARES_ACROSS) * SQUARE;
  float sums[SQUARE * SQUARE];
  for (uint i = 0; i < SQUARE * SQUARE; i++) sums[i] = 0.0;

  for (uint start = 0; start < SIDE; start += DEPTH) {
    for (uint i = thread; i < TILE * DEPTH; i += THREADS) {
      uint across = i / DEPTH, along = i % DEPTH;
      tile_a[across * (DEPTH + 1) + along] = inputs[(corner.y + across) * SIDE + start + along];
      tile_b[along * TILE + across] = inputs[SIDE * SIDE + (start + along) * SIDE + corner.x + across];
    }
    barrier();
    for (uint k = 0; k < DEPTH; k++)
      for (uint y = 0; y < SQUARE; y++)
        for (uint x = 0; x < SQUARE; x++)
          sums[y * SQUARE + x] += tile_a[(square.y + y) * (DEPTH + 1) + k] * tile_b[k * TILE + square.x + x];
    barrier();
  }
  for (uint y = 0; y < SQUARE; y++)
    for (uint x = 0; x < SQUARE; x++)
      c[(corner.y + square.y + y) * SIDE + corner.x + square.x + x] = sums[y * SQUARE + x];
}
