// One Verlet step of a grid of springs, from one buffer to another.
#version 450
layout(local_size_x = 4, local_size_y = 4) in;

struct Node { vec3 position; float inverseMass; vec3 previous; uint packedNormal; };
layout(binding = 0) readonly buffer Before { Node before[]; };
layout(binding = 1) writeonly buffer After { Node after[]; };
layout(binding = 2) uniform Cloth { vec3 wind; float stiffness; vec2 spacing; float damping; } cloth;

const ivec2 NEIGHBORS[4] = ivec2[](ivec2(1, 0), ivec2(0, 1), ivec2(-1, 0), ivec2(0, -1));
ivec2 size;

bool fetch(ivec2 at, out vec3 position) {
    if (any(greaterThanEqual(uvec2(at), uvec2(size)))) return false;
    position = before[at.y * size.x + at.x].position;
    return true;
}

void main() {
    size = ivec2(gl_NumWorkGroups * gl_WorkGroupSize);
    ivec2 at = ivec2(gl_GlobalInvocationID);
    Node node = before[at.y * size.x + at.x];
    vec3 force = cloth.wind, normal = vec3(0.0, 0.0, 0.01), last = vec3(0.0), other;
    for (int i = 0; i < 4; ++i) {
        if (!fetch(at + NEIGHBORS[i], other)) continue;
        vec3 spring = other - node.position;
        force += cloth.stiffness * (spring - cloth.spacing[i & 1] * normalize(spring));
        normal += cross(last, spring);
        last = spring;
    }
    precise vec3 next = node.position + (node.position - node.previous) * cloth.damping + force * node.inverseMass;
    uint packedNormal = packSnorm4x8(vec4(normalize(normal), 0.0));
    after[at.y * size.x + at.x] = Node(next, node.inverseMass, node.position, packedNormal);
}
