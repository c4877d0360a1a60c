// Screen-space reflections: a march along the ray, then a bisection.
#include "camera.hlsli"

Texture2D scene : register(t0, space1);
Texture2D normalsAndDepths : register(t1, space1);
SamplerState bilinear : register(s2, space1);

bool isBehind(float3 at) { return at.z > normalsAndDepths.SampleLevel(bilinear, at.xy, 0).w; }

bool march(inout float3 at, float3 stride, out float confidence) {
    [loop] for (int i = 0; i < 12; ++i) {
        at += stride;
        if (any(abs(at - 0.5) > 0.5)) break;
        if (!isBehind(at)) continue;
        int refinements = 3;
        while (refinements--) {
            stride *= 0.5;
            at += isBehind(at) ? -stride : stride;
        }
        confidence = 1 - i / 12.0;
        return true;
    }
    return false;
}

float4 main(float2 uv : TEXCOORD0) : SV_Target {
    float4 here = normalsAndDepths.Sample(bilinear, uv), color = scene.Sample(bilinear, uv);
    float3 ray = reflect(normalize(float3(uv * 2 - 1, 1)), normalize(mul(here.xyz - 0.5, (float3x3)view)));
    float3 at = float3(uv, here.w);
    float confidence;
    if (march(at, 0.04 * ray, confidence))
        color.rgb += scene.SampleLevel(bilinear, at.xy, 1 - confidence).rgb * confidence;
    return color;
}
