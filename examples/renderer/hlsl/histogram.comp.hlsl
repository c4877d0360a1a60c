// Counts pixels by the logarithm of their luminance, first in each workgroup.
#include "lighting.hlsli"

static const uint WIDTH = 16;
StructuredBuffer<float4> pixels : register(t0);
globallycoherent RWStructuredBuffer<uint> bins : register(u1);
RWStructuredBuffer<int> darkestExponent : register(u2);
[[vk::push_constant]] cbuffer Range { float lowestLog; float logRange; };
groupshared uint localBins[32];

uint binOf(float brightness) {
    if (brightness < 0.005) return 0;
    return saturate((log2(brightness) + 2 + lowestLog) / (2 + logRange)) * 30 + 1;
}

[numthreads(8, 4, 1)]
void main(uint3 id : SV_DispatchThreadID, uint lane : SV_GroupIndex) {
    localBins[lane] = 0;
    GroupMemoryBarrierWithGroupSync();
    float brightness = luminance(pixels[id.y * WIDTH + id.x].rgb);
    InterlockedAdd(localBins[binOf(brightness)], 1);
    InterlockedMin(darkestExponent[0], (asint(brightness) >> 23) - 126);
    GroupMemoryBarrierWithGroupSync();
    InterlockedAdd(bins[lane], localBins[lane]);
}
