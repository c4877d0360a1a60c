// A bitonic sort of each block of particles, from far to near.
#version 450
layout(local_size_x = 32) in;

struct Entry { int key; uint index; };
layout(binding = 0) readonly buffer Positions { vec4 positions[]; };
layout(binding = 1) writeonly buffer Order { Entry order[]; };
layout(push_constant) uniform View { vec4 nearPlane; };
shared Entry entries[gl_WorkGroupSize.x];

// Integers that are in the order of the floats.
int sortable(float depth) {
    int bits = floatBitsToInt(round(depth * 64.0) + 0.5);
    return bits ^ (bits >> 31 & 0x7fffffff);
}

void exchange(inout Entry a, inout Entry b) {
    Entry kept = a;
    a = b;
    b = kept;
}

void main() {
    uint lane = gl_LocalInvocationIndex, index = gl_GlobalInvocationID.x;
    entries[lane] = Entry(sortable(dot(vec4(positions[index].xyz, -1.0), nearPlane)), index);
    for (uint run = 2u; run <= gl_WorkGroupSize.x; run *= 2u) {
        for (uint gap = run / 2u; gap != 0u; gap /= 2u) {
            barrier();
            uint other = lane ^ gap;
            if (other > lane && (entries[lane].key < entries[other].key) == ((lane & run) == 0u))
                exchange(entries[lane], entries[other]);
        }
    }
    barrier();
    order[index] = entries[lane];
}
