// A grid displaced by a height map.
#version 450
#extension GL_GOOGLE_include_directive : require
#include "camera.glsl"

layout(set = 0, binding = 1) uniform sampler2D heights;
layout(location = 0) in vec2 grid;
layout(location = 0) centroid out vec3 world;
layout(location = 1) out vec3 normal;
layout(location = 2) noperspective out vec3 barycentric;

void main() {
    vec2 uv = grid * 0.5 + 0.5;
    float height = textureLod(heights, uv, 0.0).r;
    float east = textureLodOffset(heights, uv, 0.0, ivec2(1, 0)).r;
    float north = textureLodOffset(heights, uv, 0.0, ivec2(0, 1)).r;
    world = vec3(grid, height);
    normal = normalize(vec3(height - east, height - north, 2.0 / textureSize(heights, 0).x));
    barycentric = vec3(0.0);
    barycentric[gl_VertexIndex % 3] = 1.0;
    gl_Position = camera.projection * camera.view * vec4(world, 1.0);
}
