// Splats points into a volume of densities with image atomics, and notes each point's voxel.
Buffer<float4> points : register(t0);
RWTexture3D<uint> density : register(u1);
RWBuffer<uint> voxelOfPoint : register(u2);

[numthreads(32, 1, 1)]
void main(uint3 id : SV_DispatchThreadID) {
    uint count;
    uint3 size;
    points.GetDimensions(count);
    if (id.x >= count) return;
    density.GetDimensions(size.x, size.y, size.z);
    uint3 voxel = min(uint3(points[id.x].xyz * size), size - 1);
    InterlockedAdd(density[voxel], uint(points[id.x].w * 255));
    voxelOfPoint[id.x] = (voxel.z * size.y + voxel.y) * size.x + voxel.x;
}
