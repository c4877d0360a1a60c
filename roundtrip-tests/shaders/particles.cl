// Structs, vectors, a constant table, a call, OpenCL.std, and a switch on 64 bits.
typedef struct {
    float4 position;
    float4 velocity;
    ulong kind;
} Particle;

constant float DRAG[3] = {0.99f, 0.9f, 0.5f};

float4 limited(float4 velocity, float limit) {
    return velocity * fmin(1.0f, limit * rsqrt(dot(velocity, velocity)));
}

kernel void advance(global Particle *particles, float seconds) {
    global Particle *particle = &particles[get_global_id(0)];
    switch (particle->kind) {
    case 0x100000000ul:
        return;
    case 1:
        particle->velocity.y -= 9.81f * seconds;
    default:
        particle->velocity = limited(particle->velocity, 50.0f) * DRAG[particle->kind % 3];
    }
    particle->position += particle->velocity * seconds;
}
