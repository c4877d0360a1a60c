// Loads that must stay before later stores, copies of arrays and structs, and arguments that are passed by pointer.
#version 450
layout(local_size_x = 16) in;

struct Bag { int counts[3]; uvec3 bits; bool isFull; };
layout(binding = 0) buffer Data { Bag bags[]; };

Bag spare = Bag(int[](1, -2, 3), uvec3(7u), false);

int take(inout int from, int amount) {
    spare.counts[amount & 1] -= from;
    return from -= amount;
}

uvec3 spin(inout Bag bag, out uint carry) {
    uvec3 old = bag.bits;
    bag.bits.yzx = old;
    bag.bits.x = uaddCarry(bag.bits.x, spare.bits.z, carry);
    return old;
}

void main() {
    uint i = gl_GlobalInvocationID.x, carry, high, low;
    Bag mine = bags[i], copy = mine;
    int at = mine.counts[0] % 3;
    mine.counts[at] += take(mine.counts[(at + 1) % 3], at++) * spare.counts[0];
    copy.bits ^= spin(mine, carry) + mine.bits;
    umulExtended(copy.bits.x, copy.bits.y, high, low);
    int order[3] = mine.counts;
    for (int k = 0; k < 3; ++k) mine.counts[k] = order[2 - k] - spare.counts[k];
    bags[i] = carry == 0u ? mine : copy;
    bags[i].bits[at % 3] += high ^ low;
    bags[i].isFull = mine == copy || order != mine.counts && mine.bits.x > copy.bits.x;
}
