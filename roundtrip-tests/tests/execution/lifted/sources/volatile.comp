// Each comment counts the volatile loads and stores of scalars that its line becomes.
#version 460
#extension GL_EXT_buffer_reference : require

struct Parts { uvec2 lanes; uint list[3]; };
layout(buffer_reference) volatile buffer Word { uint value; };
layout(binding = 0) buffer Input { uint plain; volatile uint flag; volatile Parts parts; };
layout(binding = 1) volatile buffer Output { uint sum; uint last; Parts copy; };
layout(binding = 2) buffer Roots { Word first; };

void main() {
    uint unused = flag;                 // 1, 0
    sum = flag + plain;                 // 1, 1
    sum += parts.lanes.y;               // 2, 1
    last = 1;                           // 0, 1
    last = first.value;                 // 1, 1
    copy = parts;                       // 3, 3
}
