// Adapts each view's exposure to the mean of its histogram, summed by waves.
struct View { float luminance; uint usedBins; };
RWStructuredBuffer<uint> bins : register(u0);
RWStructuredBuffer<View> views : register(u1);
[[vk::push_constant]] cbuffer Adaptation { float lowestLog; float logRange; float elapsed; };
groupshared uint3 partial[32];

[numthreads(32, 1, 1)]
void main(uint3 id : SV_DispatchThreadID, uint3 group : SV_GroupID, uint lane : SV_GroupIndex) {
    uint count = bins[id.x], lanes = WaveGetLaneCount();
    bins[id.x] = 0;
    uint3 sums = 0;
    if (WaveActiveAnyTrue(count != 0))
        sums = uint3(WaveActiveSum(uint2(count * lane, count)), WaveActiveCountBits(count > 1));
    if (WaveIsFirstLane()) partial[lane / lanes] = sums;
    GroupMemoryBarrierWithGroupSync();
    if (lane != 0) return;
    uint3 total = 0;
    for (uint i = 0; i * lanes < 32; ++i) total += partial[i];
    float target = exp2(float(total.x) / max(total.y, 1) / 31 * logRange - lowestLog);
    views[group.x].luminance = lerp(target, views[group.x].luminance, exp(-elapsed));
    views[group.x].usedBins = total.z;
}
