// The second invocation takes no part.
#version 460
#extension GL_KHR_shader_subgroup_clustered : require
layout(local_size_x = 8) in;
layout(binding = 0) buffer Input { uint given[]; };
layout(binding = 1) buffer Output { uint results[]; };

void main() {
    uint i = gl_LocalInvocationIndex, x = given[i];
    if (i == 1) return;
    results[i] = subgroupClusteredAdd(x, 4);
    results[i + 8] = uint(subgroupClusteredMul(float(x), 2));
    results[i + 16] = subgroupClusteredMin(3 - int(x), 4);
    results[i + 24] = subgroupClusteredMax(uvec2(x, 3 - x), 4).y;
    results[i + 32] = subgroupClusteredAnd(x, 2);
    results[i + 40] = subgroupClusteredOr(x, 4);
    results[i + 48] = subgroupClusteredXor(x, 4);
    results[i + 56] = uint(subgroupClusteredOr(x > 6, 2));
}
