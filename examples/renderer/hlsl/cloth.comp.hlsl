// One Verlet step of a grid of springs, from one buffer to another.
struct Node { float3 position; float inverseMass; float3 previous; uint packedSlope; };
StructuredBuffer<Node> before : register(t0);
RWStructuredBuffer<Node> after : register(u1);
cbuffer Cloth : register(b2) { float3 wind; float stiffness; float2 spacing; float damping; };

static const int2 SIZE = int2(8, 8);
static const int2 NEIGHBORS[4] = { int2(1, 0), int2(0, 1), int2(-1, 0), int2(0, -1) };

bool fetch(int2 at, out float3 position) {
    if (any(uint2(at) >= uint2(SIZE))) return false;
    position = before[at.y * SIZE.x + at.x].position;
    return true;
}

[numthreads(4, 4, 1)]
void main(int3 at : SV_DispatchThreadID) {
    Node node = before[at.y * SIZE.x + at.x];
    float3 force = wind, other;
    float2 slope = 0;
    for (int i = 0; i < 4; ++i) {
        if (!fetch(at.xy + NEIGHBORS[i], other)) continue;
        float3 spring = other - node.position;
        force += stiffness * (spring - spacing[i & 1] * normalize(spring));
        slope += NEIGHBORS[i] * spring.z;
    }
    precise float3 next = node.position + (node.position - node.previous) * damping + force * node.inverseMass;
    node.previous = node.position;
    node.position = next;
    node.packedSlope = f32tof16(slope.x) | f32tof16(slope.y) << 16;
    after[at.y * SIZE.x + at.x] = node;
}
