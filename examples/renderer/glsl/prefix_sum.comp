// An exclusive scan of each block, by an up-sweep and a down-sweep.
#version 450
layout(local_size_x = 16) in;

const uint BLOCK = 2u * gl_WorkGroupSize.x;
layout(binding = 0) buffer Values { uint values[]; };
layout(binding = 1) writeonly buffer Sums { uint blockSums[]; };
shared uint tree[BLOCK];

void main() {
    uint lane = gl_LocalInvocationID.x, first = gl_WorkGroupID.x * BLOCK + 2u * lane, stride = 1u;
    tree[2u * lane] = values[first];
    tree[2u * lane + 1u] = values[first + 1u];
    for (uint pairs = BLOCK / 2u; pairs > 0u; pairs >>= 1, stride <<= 1) {
        barrier();
        if (lane < pairs) tree[stride * (2u * lane + 2u) - 1u] += tree[stride * (2u * lane + 1u) - 1u];
    }
    if (lane == 0u) {
        blockSums[gl_WorkGroupID.x] = tree[BLOCK - 1u];
        tree[BLOCK - 1u] = 0u;
    }
    for (uint pairs = 1u; pairs < BLOCK; pairs <<= 1) {
        stride >>= 1;
        barrier();
        if (lane >= pairs) continue;
        uint right = stride * (2u * lane + 2u) - 1u, left = right - stride, carried = tree[left];
        tree[left] = tree[right];
        tree[right] += carried;
    }
    barrier();
    values[first] = tree[2u * lane];
    values[first + 1u] = tree[2u * lane + 1u];
}
