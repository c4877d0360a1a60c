// Splats points into a volume of densities with image atomics, and notes each point's voxel.
#version 450
layout(local_size_x = 32) in;

layout(binding = 0) uniform samplerBuffer points;
layout(binding = 1, r32ui) uniform uimage3D density;
layout(binding = 2, r32ui) writeonly uniform uimageBuffer voxelOfPoint;

void main() {
    int index = int(gl_GlobalInvocationID.x);
    if (index >= textureSize(points)) return;
    vec4 point = texelFetch(points, index);
    ivec3 size = imageSize(density), voxel = min(ivec3(point.xyz * vec3(size)), size - 1);
    imageAtomicAdd(density, voxel, uint(point.w * 255.0));
    imageStore(voxelOfPoint, index, uvec4((voxel.z * size.y + voxel.y) * size.x + voxel.x));
}
