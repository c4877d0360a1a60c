// Adapts each view's exposure to the mean of its histogram, summed by subgroups.
#version 450
#extension GL_KHR_shader_subgroup_arithmetic : require
#extension GL_KHR_shader_subgroup_ballot : require
#extension GL_KHR_shader_subgroup_vote : require
layout(local_size_x = 32) in;

struct View { float luminance; uint usedBins; };
layout(binding = 0) buffer Histogram { uint bins[]; };
layout(binding = 1) buffer Views { View views[]; };
layout(push_constant) uniform Adaptation { float lowestLog; float logRange; float elapsed; };
shared uvec3 partial[32];

void main() {
    uint count = bins[gl_GlobalInvocationID.x];
    bins[gl_GlobalInvocationID.x] = 0u;
    uvec3 sums = uvec3(0u);
    if (subgroupAny(count != 0u))
        sums = uvec3(subgroupAdd(uvec2(count * gl_LocalInvocationIndex, count)),
                     subgroupBallotBitCount(subgroupBallot(count > 1u)));
    if (subgroupElect()) partial[gl_SubgroupID] = sums;
    barrier();
    if (gl_LocalInvocationIndex != 0u) return;
    uvec3 total = uvec3(0u);
    for (uint i = 0u; i < gl_NumSubgroups; ++i) total += partial[i];
    float target = exp2(float(total.x) / float(max(total.y, 1u)) / 31.0 * logRange - lowestLog);
    views[gl_WorkGroupID.x] = View(mix(target, views[gl_WorkGroupID.x].luminance, exp(-elapsed)), total.z);
}
