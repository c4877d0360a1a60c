// Moves particles, bounces them off spheres and respawns the dead. The workgroup's size is a specialization constant.
#version 450
layout(local_size_x = 32, local_size_x_id = 0) in;

struct Particle { vec3 position; float life; vec3 velocity; uint seed; };
layout(binding = 0) buffer Particles { uint respawned; Particle particles[]; };
layout(binding = 1) uniform World { vec3 gravity; int sphereCount; vec4 spheres[4]; } world;
layout(push_constant) uniform Step { vec3 emitter; float elapsed; };

float random(inout uint state) {
    state = state * 747796405u + 2891336453u;
    uint word = (state >> ((state >> 28) + 4u) ^ state) * 277803737u;
    return uintBitsToFloat(0x3f800000u | word >> 9) - 1.0;
}

void main() {
    uint index = gl_GlobalInvocationID.x;
    if (index >= particles.length()) return;
    Particle p = particles[index];
    p.life -= 0.5 * elapsed;
    if (p.life <= 0.0) {
        p.seed += index;
        p.position = emitter;
        for (int axis = 0; axis < 3; ++axis) p.velocity[axis] = random(p.seed) - 0.5;
        p.life = 1.0 + random(p.seed);
        atomicAdd(respawned, 1u);
    }
    p.velocity -= world.gravity * elapsed;
    p.position += p.velocity * elapsed;
    for (int i = 0; i < world.sphereCount; ++i) {
        vec3 away = p.position - world.spheres[i].xyz;
        if (length(away) >= world.spheres[i].w) continue;
        p.velocity = 0.8 * reflect(p.velocity, normalize(away));
        break;
    }
    particles[index] = p;
}
