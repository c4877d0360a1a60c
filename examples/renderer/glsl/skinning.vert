// Morph targets from a texel buffer, then linear blend skinning with 3x4 joint matrices.
#version 450
#extension GL_GOOGLE_include_directive : require
#define SURFACE out
#include "camera.glsl"
#include "surface.glsl"

layout(constant_id = 0) const int MORPH_TARGETS = 2;
layout(set = 0, binding = 1, row_major) readonly buffer Skeleton { mat4x3 joints[]; };
layout(set = 0, binding = 2) uniform samplerBuffer morphOffsets;
layout(set = 0, binding = 3) uniform Morph { float morphWeights[4]; };
layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 2) in vec4 tangent;
layout(location = 3) in vec2 uv;
layout(location = 4) in uvec4 jointIndices;
layout(location = 5) in vec4 jointWeights;

void main() {
    vec3 morphed = position;
    for (int target = 0; target < MORPH_TARGETS; ++target)
        morphed += 0.1 * morphWeights[target] * texelFetch(morphOffsets, gl_VertexIndex * MORPH_TARGETS + target).xyz;
    mat4x3 skin = mat4x3(0.0);
    for (int i = 0; i < 4; ++i) skin += joints[jointIndices[i]] * jointWeights[i];
    skin /= dot(jointWeights, vec4(1.0));

    surface.position = skin * vec4(morphed, 1.0);
    surface.normal = mat3(skin) * normal;
    surface.tangent = vec4(mat3(skin) * tangent.xyz, tangent.w);
    surface.uv = uv;
    surface.material = jointIndices.x;
    gl_Position = camera.projection * (camera.view * vec4(surface.position, 1.0));
}
