// Forward shading with the lights whose bits are set in this fragment's cluster.
#include "camera.hlsli"
#include "lighting.hlsli"
#include "surface.hlsli"

StructuredBuffer<Light> lights : register(t0, space1);
Buffer<uint4> clusterMasks : register(t1, space1);
cbuffer Grid : register(b2, space1) { uint3 gridSize; float sliceScale; Material material; };

[earlydepthstencil]
float4 main(Surface surface) : SV_Target {
    uint slice = max(log2(1 / surface.clip.w) * sliceScale + 1, 0);
    uint3 cluster = min(uint3(uint2(surface.clip.xy) >> 4, slice), gridSize - 1);
    uint4 masks = clusterMasks[(cluster.z * gridSize.y + cluster.y) * gridSize.x + cluster.x];
    float3 n = normalize(surface.normal), v = normalize(eye - surface.position), sum = 0;
    for (int word = 0; word < 4; ++word) {
        for (uint mask = masks[word]; mask; mask &= mask - 1) {
            Light light = lights[32 * word + firstbitlow(mask)];
            float3 toLight = light.position - surface.position;
            float falloff = 1 - smoothstep(0, 4 * light.range, length(toLight));
            [branch] if (falloff == 0) continue;
            sum += shade(material, n, v, normalize(toLight)) * light.color * falloff;
        }
    }
    return float4(sum, 1);
}
