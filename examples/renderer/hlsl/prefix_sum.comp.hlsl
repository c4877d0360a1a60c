// An exclusive scan of each block, by an up-sweep and a down-sweep.
#define BLOCK 32
RWStructuredBuffer<uint2> values : register(u0);
RWStructuredBuffer<uint> blockSums : register(u1);
groupshared uint tree[BLOCK];

[numthreads(BLOCK / 2, 1, 1)]
void main(uint3 id : SV_DispatchThreadID, uint3 group : SV_GroupID, uint lane : SV_GroupIndex) {
    uint stride = 1, pairs;
    tree[2 * lane] = values[id.x].x;
    tree[2 * lane + 1] = values[id.x].y;
    for (pairs = BLOCK / 2; pairs > 0; pairs >>= 1, stride <<= 1) {
        GroupMemoryBarrierWithGroupSync();
        if (lane < pairs) tree[stride * (2 * lane + 2) - 1] += tree[stride * (2 * lane + 1) - 1];
    }
    if (lane == 0) {
        blockSums[group.x] = tree[BLOCK - 1];
        tree[BLOCK - 1] = 0;
    }
    [unroll] for (pairs = 1; pairs < BLOCK; pairs <<= 1) {
        stride >>= 1;
        GroupMemoryBarrierWithGroupSync();
        if (lane >= pairs) continue;
        uint right = stride * (2 * lane + 2) - 1, left = right - stride, carried = tree[left];
        tree[left] = tree[right];
        tree[right] += carried;
    }
    GroupMemoryBarrierWithGroupSync();
    values[id.x] = uint2(tree[2 * lane], tree[2 * lane + 1]);
}
