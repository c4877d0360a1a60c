// A workgroup for each cluster marks the lights that touch it.
#include "camera.hlsli"
#include "lighting.hlsli"
#include "matrices.hlsli"

static const uint3 GRID = uint3(2, 2, 1);
StructuredBuffer<Light> lights : register(t1);
RWStructuredBuffer<uint4> masks : register(u2);
RWStructuredBuffer<int> lightCounts : register(u3);
groupshared uint touching[4];
groupshared float3 low, high;

float3 corner(uint3 cluster) {
    float3 fraction = float3(cluster) / GRID;
    return mul(affineInverse(projection), float4(fraction.xy * 2 - 1, fraction.z, 1)).xyz;
}

[numthreads(4, 4, 1)]
void main(uint3 group : SV_GroupID, uint3 place : SV_GroupThreadID, uint lane : SV_GroupIndex) {
    if (lane < 4) touching[lane] = 0;
    if (all(place.xy == 0)) {
        float3 a = corner(group), b = corner(group + 1);
        low = min(a, b);
        high = max(a, b);
    }
    GroupMemoryBarrierWithGroupSync();
    uint count, stride;
    lights.GetDimensions(count, stride);
    for (uint i = lane; i < min(count, 128); i += 16) {
        float3 center = mul(float4(lights[i].position, 1), view).xyz, gap = center - clamp(center, low, high);
        if (dot(gap, gap) <= lights[i].range * lights[i].range) InterlockedOr(touching[i / 32], 1u << i % 32);
    }
    GroupMemoryBarrierWithGroupSync();
    if (lane != 0) return;
    uint cluster = (group.z * GRID.y + group.y) * GRID.x + group.x;
    uint4 mask = uint4(touching[0], touching[1], touching[2], touching[3]), counts = countbits(mask);
    masks[cluster] = mask;
    lightCounts[cluster] = counts.x + counts.y + counts.z + counts.w;
}
