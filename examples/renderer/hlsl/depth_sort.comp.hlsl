// A bitonic sort of each block of particles, from far to near.
struct Entry { int key; uint index; };
StructuredBuffer<float4> positions : register(t0);
RWStructuredBuffer<Entry> order : register(u1);
[[vk::push_constant]] cbuffer View { float4 nearPlane; };
groupshared Entry entries[32];

// Integers that are in the order of the floats.
int sortable(float depth) {
    int bits = asint(round(depth * 64) + 0.5);
    return bits ^ (bits >> 31 & 0x7fffffff);
}

void exchange(inout Entry a, inout Entry b) {
    Entry kept = a;
    a = b;
    b = kept;
}

[numthreads(32, 1, 1)]
void main(uint3 id : SV_DispatchThreadID, uint lane : SV_GroupIndex) {
    entries[lane].key = sortable(dot(float4(positions[id.x].xyz, -1), nearPlane));
    entries[lane].index = id.x;
    for (uint run = 2; run <= 32; run *= 2) {
        for (uint gap = run / 2; gap; gap /= 2) {
            AllMemoryBarrierWithGroupSync();
            uint other = lane ^ gap;
            if (other > lane) {
                if ((entries[lane].key < entries[other].key) == ((lane & run) == 0))
                    exchange(entries[lane], entries[other]);
            }
        }
    }
    GroupMemoryBarrierWithGroupSync();
    order[id.x] = entries[lane];
}
