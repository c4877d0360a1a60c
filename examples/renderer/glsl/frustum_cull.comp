// Writes an indirect draw for each instance, at a level of detail, or with no instances if it is out of view.
#version 450
#extension GL_GOOGLE_include_directive : require
#include "camera.glsl"
layout(local_size_x = 32) in;

struct Instance { mat4 model; vec4 sphere; uint mesh; };
struct Lod { uint firstIndex; uint indexCount; float reach; };
struct Command { uint indexCount; uint instanceCount; uint firstIndex; int vertexOffset; uint firstInstance; };
layout(binding = 1) readonly buffer Instances { Instance instances[]; };
layout(binding = 2) readonly buffer Meshes { Lod lods[][3]; };
layout(binding = 3) writeonly buffer Commands { Command commands[]; };
layout(binding = 4) buffer Statistics { uint drawsAtLod[3]; uint mostIndices; };

bool isVisible(vec3 center, float radius) {
    mat4 rows = transpose(camera.projection * camera.view);
    for (int i = 0; i < 6; ++i) {
        vec4 plane = i == 4 ? rows[2] : rows[3] + ((i & 1) == 0 ? 1.0 : -1.0) * rows[i >> 1];
        if (dot(plane, vec4(center, 1.0)) < -radius * length(plane.xyz)) return false;
    }
    return true;
}

void main() {
    uint index = gl_GlobalInvocationID.x, mesh = instances[index].mesh, level = 0u;
    vec3 center = (instances[index].model * vec4(2.0 * instances[index].sphere.xyz - 0.5, 1.0)).xyz;
    bool visible = isVisible(center, 0.1 * instances[index].sphere.w * length(instances[index].model[0]));
    while (level < 2u && distance(center, camera.eye) > lods[mesh][level].reach) ++level;
    Lod lod = lods[mesh][level];
    commands[index] = Command(lod.indexCount, uint(visible), lod.firstIndex, -int(mesh), index);
    if (visible) {
        atomicAdd(drawsAtLod[level], 1u);
        atomicMax(mostIndices, lod.indexCount);
    }
}
