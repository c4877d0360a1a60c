// Fills the G-buffer from an array of textures that share one sampler.
#include "surface.hlsli"

struct MaterialRecord { float4 tint; uint albedoMap; uint normalMap; float cutoff; bool isTwoSided; };
StructuredBuffer<MaterialRecord> materials : register(t0, space1);
Texture2D maps[8] : register(t1, space1);
SamplerState trilinear : register(s2, space1);

struct GBuffer { float4 albedo : SV_Target0; float2 normal : SV_Target1; uint material : SV_Target2; };

float2 octahedral(float3 n) {
    n /= dot(abs(n), 1);
    return n.z >= 0 ? n.xy : (1 - abs(n.yx)) * (n.xy >= 0 ? 1.0 : -1.0);
}

GBuffer main(Surface surface, bool isFront : SV_IsFrontFace) {
    MaterialRecord material = materials[surface.material];
    GBuffer result;
    result.albedo = material.tint * maps[material.albedoMap].SampleBias(trilinear, surface.uv, -0.5);
    float3 n = mul(maps[material.normalMap].Sample(trilinear, surface.uv).xyz * 2 - 1, tangentFrame(surface));
    clip(result.albedo.a - material.tint.a * material.cutoff * 0.5);
    result.normal = octahedral(material.isTwoSided && !isFront ? -n : n);
    result.material = surface.material | uint(isFront) << 15;
    return result;
}
