// Convolves an environment map with the GGX lobe, by importance sampling.
#include "lighting.hlsli"

TextureCube environment : register(t0);
RWTexture2DArray<float4> filtered : register(u1);
SamplerState trilinear : register(s2);
[[vk::push_constant]] cbuffer Level { float roughness; };

float3 directionOf(uint face, float2 at) {
    switch (face) {
    case 0: return float3(1, -at.y, -at.x);
    case 1: return float3(-1, -at.y, at.x);
    case 2: return float3(at.x, 1, at.y);
    case 3: return float3(at.x, -1, -at.y);
    case 4: return float3(at.x, -at.y, 1);
    default: return float3(-at, -1);
    }
}

[numthreads(4, 2, 6)]
void main(uint3 id : SV_DispatchThreadID) {
    float3 size;
    filtered.GetDimensions(size.x, size.y, size.z);
    float3 n = normalize(directionOf(id.z, (id.xy + 0.5) / size.xy * 2 - 1));
    float3 t = normalize(cross(abs(n.z) < 0.99 ? float3(0, 0, 1) : float3(1, 0, 0), n));
    float4 sum = 0;
    for (uint i = 0; i < 16; ++i) {
        float phi = 2 * PI * i / 16, u = reversebits(i) * exp2(-32.0);
        float cosine = sqrt((1 - u) / (1 + (pow(roughness, 4) - 1) * u));
        float sine = sqrt(saturate(1 - cosine * cosine));
        float3 h = mul(float3(cos(phi) * sine, sin(phi) * sine, cosine), float3x3(t, cross(n, t), n));
        float3 l = reflect(-n, h);
        sum += float4(environment.SampleLevel(trilinear, l, roughness).rgb, 1) * saturate(dot(n, l));
    }
    filtered[id] = sum / sum.w;
}
