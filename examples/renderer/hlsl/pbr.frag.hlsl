// Metal-roughness shading with a sun and image-based lighting.
#include "camera.hlsli"
#include "lighting.hlsli"
#include "surface.hlsli"

[[vk::constant_id(1)]] const bool HAS_NORMAL_MAP = true;
cbuffer Sun : register(b0, space1) { Light sun; float3 harmonics[4]; };
Texture2D baseColor : register(t1, space1);
Texture2D<float3> normalMap : register(t2, space1);
Texture2D occlusionRoughnessMetal : register(t3, space1);
TextureCube environment : register(t4, space1);
Texture2D<float2> brdfTable : register(t5, space1);
SamplerState trilinear : register(s6, space1);

float3 ambient(Material material, float3 n, float3 v) {
    uint width, height, levels;
    environment.GetDimensions(0, width, height, levels);
    float2 brdf = brdfTable.Sample(trilinear, float2(abs(dot(n, v)), material.roughness));
    float3 f0 = lerp(0.04, material.albedo, material.metalness);
    float3 irradiance = harmonics[0] + harmonics[1] * n.y + harmonics[2] * n.z + harmonics[3] * n.x;
    float3 specular = environment.SampleLevel(trilinear, reflect(-v, n), material.roughness * (levels - 1)).rgb;
    return irradiance * material.albedo * (1 - material.metalness) + specular * (f0 * brdf.x + brdf.y);
}

float4 main(Surface surface) : SV_Target {
    float4 base = baseColor.Sample(trilinear, surface.uv);
    float3 orm = occlusionRoughnessMetal.Sample(trilinear, surface.uv).rgb;
    float3 n = normalize(surface.normal), v = normalize(eye - surface.position);
    if (HAS_NORMAL_MAP) n = normalize(mul(normalMap.Sample(trilinear, surface.uv) * 2 - 1, tangentFrame(surface)));
    Material material = { base.rgb, orm.g, orm.b };
    float3 direct = shade(material, n, v, normalize(sun.direction)) * sun.color;
    return float4(direct + ambient(material, n, v) * orm.r, base.a);
}
