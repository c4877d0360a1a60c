// Writes an indirect draw for each instance, at a level of detail, or with no instances if it is out of view.
#include "camera.hlsli"

struct Instance { float4x4 model; float4 sphere; uint mesh; };
struct Lod { uint firstIndex; uint indexCount; float reach; };
struct Mesh { Lod lods[3]; };
StructuredBuffer<Instance> instances : register(t1);
StructuredBuffer<Mesh> meshes : register(t2);
RWByteAddressBuffer commands : register(u3);
RWStructuredBuffer<uint> statistics : register(u4);

bool isVisible(float3 center, float radius) {
    float4x4 rows = mul(projection, transpose(view));
    for (int i = 0; i < 6; ++i) {
        float4 plane = i == 4 ? rows[2] : rows[3] + (i & 1 ? -1.0 : 1.0) * rows[i >> 1];
        if (dot(plane, float4(center, 1)) < -radius * length(plane.xyz)) return false;
    }
    return true;
}

[numthreads(32, 1, 1)]
void main(uint3 id : SV_DispatchThreadID) {
    Instance instance = instances[id.x];
    float3 center = mul(instance.model, float4(2 * instance.sphere.xyz - 0.5, 1)).xyz;
    bool visible = isVisible(center, 0.1 * instance.sphere.w * length(transpose(instance.model)[0]));
    uint level = 0;
    while (level < 2 && distance(center, eye) > meshes[instance.mesh].lods[level].reach) ++level;
    Lod lod = meshes[instance.mesh].lods[level];
    commands.Store4(20 * id.x, uint4(lod.indexCount, visible, lod.firstIndex, asuint(-int(instance.mesh))));
    commands.Store(20 * id.x + 16, id.x);
    if (visible) {
        InterlockedAdd(statistics[level], 1);
        InterlockedMax(statistics[3], lod.indexCount);
    }
}
