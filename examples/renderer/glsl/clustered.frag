// Forward shading with the lights whose bits are set in this fragment's cluster.
#version 450
#extension GL_GOOGLE_include_directive : require
#define SURFACE in
#include "camera.glsl"
#include "lighting.glsl"
#include "surface.glsl"

layout(early_fragment_tests) in;
layout(set = 1, binding = 0) readonly buffer Lights { Light lights[]; };
layout(set = 1, binding = 1) uniform usamplerBuffer clusterMasks;
layout(set = 1, binding = 2) uniform Grid { uvec3 size; float sliceScale; Material material; } grid;
layout(location = 0) out vec4 color;

void main() {
    uint slice = uint(max(log2(1.0 / gl_FragCoord.w) * grid.sliceScale + 1.0, 0.0));
    uvec3 cluster = min(uvec3(uvec2(gl_FragCoord.xy) >> 4, slice), grid.size - 1u);
    uvec4 masks = texelFetch(clusterMasks, int((cluster.z * grid.size.y + cluster.y) * grid.size.x + cluster.x));
    vec3 n = normalize(surface.normal), v = normalize(camera.eye - surface.position), sum = vec3(0.0);
    for (int word = 0; word < 4; ++word) {
        for (uint mask = masks[word]; mask != 0u; mask &= mask - 1u) {
            Light light = lights[32 * word + findLSB(mask)];
            vec3 toLight = light.position - surface.position;
            float falloff = 1.0 - smoothstep(0.0, 4.0 * light.range, length(toLight));
            if (falloff == 0.0) continue;
            sum += shade(grid.material, n, v, normalize(toLight)) * light.color * falloff;
        }
    }
    color = vec4(sum, 1.0);
}
