#version 450
// A workgroup takes one row. One id gives both its size and the length of the array that it reduces in.
layout(constant_id = 0) const uint THREADS = 32;
layout(local_size_x_id = 0) in;
layout(constant_id = 1) const uint COLUMNS = 1;
layout(constant_id = 2) const bool HALVES = false;

layout(binding = 0) readonly buffer Inputs { float inputs[]; };
layout(binding = 1) writeonly buffer Outputs { float outputs[]; };

shared float partial[THREADS];

float reduce(float own, bool is_sum) {
  uint thread = gl_LocalInvocationID.x;
  partial[thread] = own;
  barrier();
  for (uint step = gl_WorkGroupSize.x / 2; step > 0; step /= 2) {
    if (thread < step) {
      float other = partial[thread + step];
      partial[thread] = is_sum ? partial[thread] + other : max(partial[thread], other);
    }
    barrier();
  }
  float whole = partial[0];
  barrier();
  return whole;
}

float logit(uint column) {
  return inputs[gl_WorkGroupID.x * COLUMNS + column] * (HALVES ? 0.5 : 1.0);
}

void main() {
  float greatest = -1e30, sum = 0.0;
  for (uint i = gl_LocalInvocationID.x; i < COLUMNS; i += THREADS) greatest = max(greatest, logit(i));
  greatest = reduce(greatest, false);
  for (uint i = gl_LocalInvocationID.x; i < COLUMNS; i += THREADS) sum += exp(logit(i) - greatest);
  sum = reduce(sum, true);
  for (uint i = gl_LocalInvocationID.x; i < COLUMNS; i += THREADS)
    outputs[gl_WorkGroupID.x * COLUMNS + i] = exp(logit(i) - greatest) / sum;
}
