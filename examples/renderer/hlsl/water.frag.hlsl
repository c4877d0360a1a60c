// Refraction and reflection, with absorption by depth.
#include "camera.hlsli"
#include "lighting.hlsli"
#include "surface.hlsli"

Texture2D scene : register(t0, space1);
TextureCubeArray probes : register(t1, space1);
Texture1D absorption : register(t2, space1);
SamplerState bilinear : register(s3, space1);

float4 main(Surface surface) : SV_Target {
    float3 incident = normalize(surface.position - eye), n = normalize(surface.normal);
    n = faceforward(n, incident, n);
    float2 size;
    scene.GetDimensions(size.x, size.y);
    float4 below = scene.Sample(bilinear, surface.clip.xy / size + 0.05 * refract(incident, n, 1 / 1.33).xy);
    float3 transmitted = below.rgb * exp(-absorption.Sample(bilinear, below.a).rgb * distance(surface.position, eye));
    float3 reflected = probes.Sample(bilinear, float4(reflect(incident, n), surface.material)).rgb;
    return float4(lerp(transmitted, reflected, fresnel(0.02, dot(n, -incident))), 1);
}
