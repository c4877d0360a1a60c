// A type that points to itself, addresses that are stored, chosen, returned and converted, and tight layouts behind them.
#version 460
#extension GL_EXT_buffer_reference2 : require
#extension GL_EXT_buffer_reference_uvec2 : require
#extension GL_EXT_scalar_block_layout : require
#extension GL_EXT_shader_explicit_arithmetic_types_int64 : require

layout(buffer_reference) buffer Node;
layout(buffer_reference, buffer_reference_align = 16) buffer Node { Node next; uint value; uint visits; };
layout(buffer_reference, buffer_reference_align = 4) coherent buffer Words { uint at[]; };
layout(buffer_reference, buffer_reference_align = 4, scalar) buffer Tight { uvec4 four; uvec3 three[2]; };
layout(buffer_reference, buffer_reference_align = 8, row_major) buffer Rows { mat3x2 matrix; };
layout(binding = 2) readonly buffer Roots { Node first; Words result; };

Node greater(Node a, Node b) {
    return a.value > b.value ? a : b;
}

void main() {
    // Lavapipe reads through a pointer even after its loop has been left, so the list cannot end in null.
    Node end = first + 4;
    for (int i = 0; i < 4; ++i) {
        (first + i).next = i < 3 ? first + (i + 1) : end;
    }
    uint sum = 0;
    Node last = first;
    for (Node node = first; uint64_t(node) != uint64_t(end); node = node.next) {
        sum += node.value;
        atomicAdd(node.visits, sum);
        last = greater(last, node);
    }
    result.at[0] = sum;
    result.at[1] = uvec2(last).x - uvec2(first).x;
    result.at[2] = Node(uvec2(first.next)).value;

    Tight from = Tight(uint64_t(first) + 68), to = Tight(uint64_t(result) + 12);
    to.four = from.four.wzyx;
    to.three = from.three;
    to.three[sum & 1].y = 9;
    Rows(uint64_t(result) + 64).matrix = mat3x2(1, 2, 3, 4, 5, sum);

    // The addresses differ from one run to the next.
    for (int i = 0; i < 4; ++i) {
        (first + i).next = Node(uvec2(0));
    }
}
