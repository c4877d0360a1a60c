// The test defines GROUP as one way to form quads, or the other.
#version 460
#extension GL_NV_compute_shader_derivatives : require
layout(local_size_x = 6, local_size_y = 2) in;
layout(GROUP) in;
layout(binding = 0) buffer Input { uint given[]; };
layout(binding = 1) buffer Output { float results[]; };

float slopes(float x) {
    return dFdxFine(x) + 1000 * dFdyFine(x);
}

void main() {
    uint i = gl_LocalInvocationIndex;
    float x = given[i] * given[i] % 19;
    results[i] = slopes(x);
    results[i + 12] = fwidthFine(x);
    vec2 position = vec2(gl_LocalInvocationID.x, gl_GlobalInvocationID.y * 3);
    results[i + 24] = dFdxCoarse(position).x + 1000 * dFdyCoarse(position).y;
    results[i + 36] = position.x + 1000 * position.y;
}
