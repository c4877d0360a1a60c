// Moves particles, bounces them off spheres and respawns the dead.
struct Particle { float3 position; float life; float3 velocity; uint seed; };
RWStructuredBuffer<Particle> particles : register(u0);
cbuffer World : register(b1) { float3 gravity; int sphereCount; float4 spheres[4]; };
RWByteAddressBuffer counters : register(u2);
[[vk::push_constant]] cbuffer Step { float3 emitter; float elapsed; };

float random(inout uint state) {
    state = state * 747796405u + 2891336453u;
    uint word = (state >> ((state >> 28) + 4) ^ state) * 277803737u;
    return asfloat(0x3f800000u | word >> 9) - 1;
}

[numthreads(32, 1, 1)]
void main(uint3 id : SV_DispatchThreadID) {
    uint count, stride, earlier;
    particles.GetDimensions(count, stride);
    if (id.x >= count) return;
    Particle p = particles[id.x];
    p.life -= 0.5 * elapsed;
    if (p.life <= 0) {
        p.seed += id.x;
        p.position = emitter;
        for (int axis = 0; axis < 3; ++axis) p.velocity[axis] = random(p.seed) - 0.5;
        p.life = 1 + random(p.seed);
        counters.InterlockedAdd(4, 1u, earlier);
    }
    p.velocity -= gravity * elapsed;
    p.position += p.velocity * elapsed;
    for (int i = 0; i < sphereCount; ++i) {
        float3 away = p.position - spheres[i].xyz;
        if (length(away) >= spheres[i].w) continue;
        p.velocity = 0.8 * reflect(p.velocity, normalize(away));
        break;
    }
    particles[id.x] = p;
}
