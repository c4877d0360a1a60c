// Parallax occlusion mapping, which also pushes the fragment's depth back.
#include "camera.hlsli"
#include "surface.hlsli"

Texture2D maps[2] : register(t0, space1);
SamplerState samplers[2] : register(s1, space1);

float4 main(Surface surface, out float pushed : SV_DepthGreaterEqual) : SV_Target {
    float3 v = normalize(mul(tangentFrame(surface), eye - surface.position));
    float2 dx = ddx(surface.uv), dy = ddy(surface.uv), uv = surface.uv;
    float layer = 1 / lerp(16, 4, abs(v.z)), depth = 0, before, after = 0;
    float2 stride = 0.1 * layer * v.xy / max(abs(v.z), 0.2);
    do {
        uv -= stride;
        depth += layer;
        before = after;
        after = maps[1].SampleGrad(samplers[1], uv, dx, dy).r - depth;
    } while (after > 0 && depth < 1);
    uv += stride * saturate(after / min(after - before, -1e-3));
    clip(float4(uv, 1 - uv));
    pushed = surface.clip.z + 0.01 * depth;
    return maps[0].SampleGrad(samplers[0], uv, dx, dy);
}
