// A point light with a cube shadow map, and a spot light with a cookie and soft shadows.
#include "lighting.hlsli"
#include "surface.hlsli"

cbuffer Lights : register(b0, space1) { Light bulb; Light spot; float4x4 spotMatrix; };
TextureCube<float> pointShadow : register(t1, space1);
Texture2D<float> spotDepth : register(t2, space1);
SamplerComparisonState comparing : register(s3, space1);
SamplerState nearest : register(s4, space1);
Texture2D cookie : register(t5, space1);

// The farther the blockers are from the receiver, the wider the filter.
float softShadow(float3 at) {
    float penumbra = saturate(at.z - dot(spotDepth.GatherRed(nearest, at.xy), 0.25));
    float hard = spotDepth.SampleCmp(comparing, at.xy, at.z);
    return lerp(hard, dot(spotDepth.GatherCmp(comparing, at.xy, at.z, int2(-1, 1)), 0.25), penumbra);
}

float4 main(Surface surface) : SV_Target {
    float3 fromPoint = surface.position - bulb.position;
    float4 clip = mul(spotMatrix, float4(surface.position, 1));
    float3 light = bulb.color * pointShadow.SampleCmp(comparing, fromPoint, length(fromPoint) / (4 * bulb.range));
    light += spot.color * cookie.Sample(nearest, clip.xy / clip.w).rgb * softShadow(clip.xyz / clip.w);
    return float4(light * abs(normalize(surface.normal).z), 1);
}
