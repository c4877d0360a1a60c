// Packs the indices of each block's visible meshlets, with a scan in each subgroup.
#version 450
#extension GL_KHR_shader_subgroup_arithmetic : require
#extension GL_KHR_shader_subgroup_ballot : require
layout(local_size_x = 32) in;

layout(binding = 0) readonly buffer Meshlets { vec4 cones[]; };
layout(binding = 1) writeonly buffer Visible { uint visible[]; };
layout(push_constant) uniform View { vec3 forward; };
shared uint counts[32];

void main() {
    vec4 cone = cones[gl_GlobalInvocationID.x];
    bool isFacing = dot(cone.xyz - 0.5, forward) < cone.w - 0.5;
    uint slot = subgroupExclusiveAdd(isFacing ? 1u : 0u), start = 0u;
    if (gl_SubgroupInvocationID == gl_SubgroupSize - 1u) counts[gl_SubgroupID] = slot + uint(isFacing);
    barrier();
    if (subgroupElect())
        for (uint i = 0u; i < gl_SubgroupID; ++i) start += counts[i];
    slot += subgroupBroadcastFirst(start);
    if (isFacing) visible[gl_WorkGroupID.x * 32u + slot] = gl_GlobalInvocationID.x;
}
