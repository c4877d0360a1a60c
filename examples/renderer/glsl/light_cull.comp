// A workgroup for each cluster marks the lights that touch it.
#version 450
#extension GL_GOOGLE_include_directive : require
#include "camera.glsl"
#include "lighting.glsl"
layout(local_size_x = 4, local_size_y = 4) in;

layout(binding = 1) readonly buffer Lights { Light lights[]; };
layout(binding = 2) writeonly buffer Clusters { uvec4 masks[]; };
layout(binding = 3) writeonly buffer Counts { int lightCounts[]; };
shared uint touching[4];
shared vec3 low, high;

vec3 corner(uvec3 cluster) {
    vec3 fraction = vec3(cluster) / vec3(gl_NumWorkGroups);
    vec4 view = inverse(camera.projection) * vec4(fraction.xy * 2.0 - 1.0, fraction.z, 1.0);
    return view.xyz / view.w;
}

void main() {
    if (gl_LocalInvocationIndex < 4u) touching[gl_LocalInvocationIndex] = 0u;
    if (gl_LocalInvocationID.xy == uvec2(0)) {
        vec3 a = corner(gl_WorkGroupID), b = corner(gl_WorkGroupID + 1u);
        low = min(a, b);
        high = max(a, b);
    }
    barrier();
    uint threads = gl_WorkGroupSize.x * gl_WorkGroupSize.y;
    for (uint i = gl_LocalInvocationIndex; i < min(lights.length(), 128); i += threads) {
        vec3 center = (camera.view * vec4(lights[i].position, 1.0)).xyz, gap = center - clamp(center, low, high);
        if (dot(gap, gap) <= lights[i].range * lights[i].range) atomicOr(touching[i / 32u], 1u << i % 32u);
    }
    memoryBarrierShared();
    barrier();
    if (gl_LocalInvocationIndex != 0u) return;
    uint cluster = (gl_WorkGroupID.z * gl_NumWorkGroups.y + gl_WorkGroupID.y) * gl_NumWorkGroups.x + gl_WorkGroupID.x;
    uvec4 mask = uvec4(touching[0], touching[1], touching[2], touching[3]);
    ivec4 counts = bitCount(mask);
    masks[cluster] = mask;
    lightCounts[cluster] = counts.x + counts.y + counts.z + counts.w;
}
