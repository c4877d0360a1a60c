// The scans that core lacks. The second invocation takes no part.
#version 460
#extension GL_KHR_shader_subgroup_arithmetic : require
layout(local_size_x = 8) in;
layout(binding = 0) buffer Input { uint given[]; };
layout(binding = 1) buffer Output { uint results[]; };

void main() {
    uint i = gl_LocalInvocationIndex, x = given[i] * 5 % 7;
    if (i == 1) return;
    results[i] = subgroupInclusiveMin(x);
    results[i + 8] = subgroupExclusiveMin(2 - int(x));
    results[i + 16] = floatBitsToUint(subgroupExclusiveMax(vec2(i, x)).y);
    results[i + 24] = subgroupExclusiveAnd(x + 8);
    results[i + 32] = subgroupInclusiveOr(1u << x);
    results[i + 40] = subgroupInclusiveXor(x);
    results[i + 48] = uint(subgroupExclusiveAnd(x < 6));
    results[i + 56] = uint(subgroupInclusiveXor(x > 2));
}
