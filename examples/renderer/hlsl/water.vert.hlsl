// A sum of Gerstner waves.
#include "camera.hlsli"
#include "surface.hlsli"

struct Wave { float2 direction; float steepness; float wavelength; };
cbuffer Sea : register(b1) { Wave waves[4]; int waveCount; };

void gerstner(Wave wave, float2 at, out float3 offset, inout float3 tangent, inout float3 bitangent) {
    float k = rcp(wave.wavelength);
    float2 d = normalize(wave.direction);
    float s, c;
    sincos(k * dot(d, at) - sqrt(9.8 * k) * time, s, c);
    offset = 0.1 * wave.steepness * float3(d * c, s) / k;
    tangent += 0.1 * wave.steepness * float3(-d * s, c) * d.x;
    bitangent += 0.1 * wave.steepness * float3(-d * s, c) * d.y;
}

Surface main(float3 position : POSITION) {
    float3 world = position, tangent = float3(1, 0, 0), bitangent = float3(0, 1, 0), offset;
    [loop] for (int i = 0; i < min(waveCount, 4); ++i) {
        gerstner(waves[i], position.xy, offset, tangent, bitangent);
        world += offset;
    }
    float2 uv = position.xy * 0.5 + 0.5;
    Surface surface = { toClip(world), world, cross(tangent, bitangent), float4(tangent, 1), uv, 0 };
    return surface;
}
