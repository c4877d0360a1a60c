// Two levels of a pyramid of farthest depths, for occlusion culling.
#version 450
layout(local_size_x = 4, local_size_y = 4) in;

layout(binding = 0) uniform sampler2D depths;
layout(binding = 1, r32f) writeonly uniform image2D levels[2];
shared float farthest[4][4];

float greatest(vec4 v) { return max(max(v.x, v.y), max(v.z, v.w)); }

void main() {
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy), at = ivec2(gl_LocalInvocationID.xy);
    farthest[at.y][at.x] = greatest(textureGather(depths, vec2(2 * pixel + 1) / vec2(textureSize(depths, 0))));
    imageStore(levels[0], pixel, vec4(farthest[at.y][at.x]));
    barrier();
    if (any(notEqual(at & 1, ivec2(0)))) return;
    vec4 quad = vec4(farthest[at.y][at.x], farthest[at.y][at.x + 1],
                     farthest[at.y + 1][at.x], farthest[at.y + 1][at.x + 1]);
    imageStore(levels[1], pixel / 2, vec4(greatest(quad)));
}
