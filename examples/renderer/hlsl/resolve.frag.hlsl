// Resolves a multisampled image, with weights that keep bright samples from aliasing.
#include "lighting.hlsli"

Texture2DMS<float4> scene : register(t0, space1);

float4 main(float2 uv : TEXCOORD0) : SV_Target {
    uint width, height, samples;
    scene.GetDimensions(width, height, samples);
    float4 sum = 0;
    for (int i = samples - 1; i >= 0; --i) {
        float3 tap = scene.Load(int2(uv * float2(width, height)), i).rgb;
        sum += float4(tap, 1) / (1 + luminance(tap));
    }
    return float4(sum.rgb / sum.w * (1 - 0.5 * length(uv - 0.5)), 1);
}
