// A horizontal Gaussian blur, through a tile in shared memory.
static const int RADIUS = 3;
Texture2D source : register(t0);
RWTexture2D<float4> target : register(u1);
[[vk::push_constant]] cbuffer Blur { float sigma; };
groupshared float4 tile[8 + 2 * RADIUS];

[numthreads(8, 1, 1)]
void main(uint3 id : SV_DispatchThreadID, uint lane : SV_GroupIndex) {
    int width, height, i;
    target.GetDimensions(width, height);
    for (i = lane; i < 8 + 2 * RADIUS; i += 8)
        tile[i] = source[int2(clamp(int(id.x - lane) + i - RADIUS, 0, width - 1), id.y)];
    GroupMemoryBarrierWithGroupSync();
    float4 sum = 0;
    float total = 0;
    [unroll] for (i = -RADIUS; i <= RADIUS; ++i) {
        float weight = exp(-i * i / (8 * sigma * sigma));
        sum += weight * tile[lane + RADIUS + i];
        total += weight;
    }
    target[id.xy] = sum / total;
}
