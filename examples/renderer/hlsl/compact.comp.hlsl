// Packs the indices of each block's visible meshlets, with a scan in each wave.
StructuredBuffer<float4> cones : register(t0);
RWStructuredBuffer<uint> visible : register(u1);
[[vk::push_constant]] cbuffer View { float3 forward; };
groupshared uint counts[32];

[numthreads(32, 1, 1)]
void main(uint3 id : SV_DispatchThreadID, uint3 group : SV_GroupID, uint lane : SV_GroupIndex) {
    bool isFacing = dot(cones[id.x].xyz - 0.5, forward) < cones[id.x].w - 0.5;
    uint wave = lane / WaveGetLaneCount(), count = WaveActiveCountBits(isFacing), start = 0;
    if (WaveGetLaneIndex() == 0) counts[wave] = count;
    GroupMemoryBarrierWithGroupSync();
    if (WaveIsFirstLane())
        for (uint i = 0; i < wave; ++i) start += counts[i];
    uint slot = WaveReadLaneFirst(start) + WavePrefixCountBits(isFacing);
    if (isFacing) visible[group.x * 32 + slot] = id.x;
}
