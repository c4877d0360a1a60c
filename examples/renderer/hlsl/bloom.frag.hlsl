// One step down the bloom chain. The first also applies a soft threshold and tames fireflies.
#include "lighting.hlsli"

Texture2D<float3> source : register(t0, space1);
SamplerState bilinear : register(s1, space1);
[[vk::push_constant]] cbuffer Step { float threshold; float knee; bool isFirst; };

float3 main(float2 uv : TEXCOORD0) : SV_Target {
    float3 taps[5] = { source.Sample(bilinear, uv),
        source.Sample(bilinear, uv, int2(-1, -1)), source.Sample(bilinear, uv, int2(1, -1)),
        source.Sample(bilinear, uv, int2(-1, 1)), source.Sample(bilinear, uv, int2(1, 1)) };
    float4 sum = 0;
    for (int i = 0; i < 5; ++i) sum += float4(taps[i], 1) * (i ? 1.0 : 4.0) / (isFirst ? 1 + luminance(taps[i]) : 1.0);
    float3 color = sum.rgb / sum.w;
    if (!isFirst) return color;
    float brightness = max(color.r, max(color.g, color.b));
    float soft = clamp(brightness - 0.5 * threshold + knee, 0, 2 * knee);
    return color * max(soft * soft / (4 * knee), brightness - 0.5 * threshold) / brightness;
}
