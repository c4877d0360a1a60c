#version 460
// A recursive buffer reference, 64-bit numbers, and loops with break, continue and controls.
#extension GL_EXT_buffer_reference : require
#extension GL_EXT_control_flow_attributes : require
#extension GL_EXT_shader_explicit_arithmetic_types_int64 : require

layout(local_size_x_id = 0) in;

layout(buffer_reference) buffer Node;
layout(buffer_reference, std430) buffer Node { Node next; int value; };
layout(set = 0, binding = 0) readonly buffer Lists { Node heads[]; };
layout(set = 0, binding = 1) writeonly buffer Sums { double sums[]; };

void main() {
    uint list = gl_GlobalInvocationID.x;
    if (list >= heads.length()) return;
    double sum = 0.1lf;
    [[dont_unroll]] for (Node node = heads[list]; uint64_t(node) != 0ul; node = node.next) {
        if (node.value == 0) continue;
        if (node.value < 0) break;
        [[unroll]] for (int shift = 0; shift < 32; shift += 8) {
            sum += bitfieldExtract(node.value, shift, 8);
        }
    }
    sums[list] = sum;
}
