// Temporal anti-aliasing, with the history clipped to the variance of the neighbourhood in YCoCg.
#include "matrices.hlsli"

Texture2D<float3> current : register(t0, space1);
Texture2D<float3> history : register(t1, space1);
Texture2D motion : register(t2, space1);
SamplerState bilinear : register(s3, space1);
[[vk::push_constant]] cbuffer Frame { float2 jitter; float feedback; };

static const float3x3 TO_YCOCG = { 0.25, 0.5, 0.25, 0.5, 0, -0.5, -0.25, 0.5, -0.25 };

float4 main(float2 uv : TEXCOORD0) : SV_Target {
    int2 size;
    current.GetDimensions(size.x, size.y);
    float3 mean = 0, squares = 0;
    [unroll] for (int i = 0; i < 9; ++i) {
        float3 tap = mul(TO_YCOCG, current[clamp(int2(uv * size) + int2(i % 3, i / 3) - 1, 0, size - 1)]);
        mean += tap / 9;
        squares += tap * tap / 9;
    }
    float2 velocity = float2(motion.GatherRed(bilinear, uv).w, motion.GatherGreen(bilinear, uv).w) * 0.1;
    float3 past = mul(TO_YCOCG, history.Sample(bilinear, uv - velocity)) - mean;
    float3 excess = abs(past) * rsqrt(abs(squares - mean * mean) + 1e-4);
    past = mean + past / max(1, max(excess.x, max(excess.y, excess.z)));
    float3 now = current.Sample(bilinear, uv + jitter / size);
    float3 color = lerp(now, mul(inverse(TO_YCOCG), past), feedback);
    return float4(any(isnan(color) || isinf(color)) ? now : color, 1);
}
