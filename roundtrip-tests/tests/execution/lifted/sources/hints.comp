#version 460
#extension GL_EXT_control_flow_attributes : require
#extension GL_EXT_control_flow_attributes2 : require
#extension GL_EXT_shader_atomic_float2 : require
layout(binding = 0) buffer Data { float values[]; };
layout(binding = 1, r32ui) volatile uniform uimage2D flags;
layout(binding = 2) uniform sampler1DArrayShadow shadows;
shared float least;

void main() {
    [[unroll]] for (int i = 0; i < 4; ++i) atomicMin(least, values[i]);
    [[dont_unroll]] for (int i = 0; i < 4; ++i) atomicMax(values[i], least);
    [[min_iterations(2), partial_count(4)]] for (int i = 0; i < 64; ++i) values[i] = textureLod(shadows, vec3(i), 0);
    imageStore(flags, ivec2(0), imageLoad(flags, ivec2(1)));
}
