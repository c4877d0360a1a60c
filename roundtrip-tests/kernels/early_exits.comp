// Returns from deep inside loops and switches, and conditions with side effects.
#version 450
layout(local_size_x = 32) in;
layout(binding = 0) buffer Data { uvec4 bits[]; };

uint trace = 1u;

bool note(uint value) {
    trace = trace * 16777619u + value;
    return (trace & 48u) != 0u;
}

uint search(uint a, inout uint b) {
    for (uint i = 0u; note(i) && i < 6u; b ^= note(b) ? i++ : ++i) {
        uint j = a >> 4u * i & 7u;
        do {
            switch (j) {
            case 0u:
                if (note(a)) break;
                return i;
            case 1u:
                while (note(j))
                    if (!note(b++) || !note(7u)) return 100u + j;
            default:
                if (j == 5u) continue;
                b += j;
            case 2u:
                switch (b & 3u) {
                case 1u: continue;
                case 2u: note(2u);
                }
                break;
            }
            if (!note(j)) break;
        } while (j-- > 1u);
    }
    return 200u;
}

void main() {
    uvec4 data = bits[gl_GlobalInvocationID.x];
    if ((data.z & 7u) == 0u) return;
    data.x = search(data.x, data.y);
    while (true) {
        uint kept = data.z;
        data.z = data.w >> 3;
        data.w = kept;
        if (kept < 1000u) break;
    }
    bits[gl_GlobalInvocationID.x] = uvec4(data.xy, data.z ^ data.w, trace);
}
