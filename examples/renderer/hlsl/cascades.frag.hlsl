// Cascaded shadow maps with percentage-closer filtering.
#include "camera.hlsli"
#include "surface.hlsli"

[[vk::constant_id(1)]] const int PCF_RADIUS = 1;
cbuffer Cascades : register(b0, space1) { float4x4 lightMatrices[4]; float4 splits; float3 sunDirection; };
Texture2DArray<float> shadowMap : register(t1, space1);
SamplerComparisonState comparing : register(s2, space1);

int cascadeAt(float depth) {
    for (int i = 0; i < 3; ++i)
        if (depth < splits[i]) return i;
    return 3;
}

float sunlight(float3 world, int cascade) {
    float4 clip = mul(lightMatrices[cascade], float4(world, 1));
    float3 at = float3(clip.xy * 0.5 + 0.5 * clip.w, clip.z) / clip.w, size;
    if (any(at != saturate(at))) return 1;
    shadowMap.GetDimensions(size.x, size.y, size.z);
    float lit = 0;
    for (int y = -PCF_RADIUS; y <= PCF_RADIUS; ++y)
        for (int x = -PCF_RADIUS; x <= PCF_RADIUS; ++x)
            lit += shadowMap.SampleCmpLevelZero(comparing, float3(at.xy + float2(x, y) / size.xy, cascade), at.z);
    return lit / ((2 * PCF_RADIUS + 1) * (2 * PCF_RADIUS + 1));
}

float4 main(Surface surface) : SV_Target {
    int cascade = cascadeAt(mul(float4(surface.position, 1), view).z);
    float diffuse = saturate(dot(normalize(surface.normal), normalize(sunDirection)));
    return float4((0.1 + diffuse * sunlight(surface.position, cascade)).xxx, 1);
}
