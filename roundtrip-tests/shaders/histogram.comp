#version 460
// Subgroup, atomic and storage image operations, shared memory, and debugPrintf.
#extension GL_EXT_debug_printf : require
#extension GL_KHR_shader_subgroup_arithmetic : require
#extension GL_KHR_shader_subgroup_ballot : require

layout(local_size_x = 8, local_size_y = 8) in;
layout(set = 0, binding = 0, rgba8) uniform image2D picture;
layout(set = 0, binding = 1, r32ui) coherent uniform uimage1D bins;
shared uint bright;

void main() {
    if (gl_LocalInvocationIndex == 0) bright = 0;
    barrier();
    ivec2 pixel = min(ivec2(gl_GlobalInvocationID.xy), imageSize(picture) - 1);
    float luma = dot(imageLoad(picture, pixel).rgb, vec3(0.2126, 0.7152, 0.0722));
    imageAtomicAdd(bins, int(luma * 255.0), 1u);
    imageStore(picture, pixel, vec4(luma / subgroupMax(luma)));
    uint count = subgroupBallotBitCount(subgroupBallot(luma > 0.5));
    if (subgroupElect()) {
        uint before = atomicAdd(bright, count);
        debugPrintfEXT("%u bright pixels before %v2d\n", before, pixel);
    }
}
