// Static meshes, cut by a plane for planar reflections.
#version 450
#extension GL_GOOGLE_include_directive : require
#define SURFACE out
#include "camera.glsl"
#include "surface.glsl"

layout(push_constant) uniform Draw { mat4 model; vec4 clipPlane; uint firstMaterial; } draw;
layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 2) in vec4 tangent;
layout(location = 3) in vec2 uv;
out gl_PerVertex { invariant vec4 gl_Position; float gl_ClipDistance[1]; };

void main() {
    vec4 world = draw.model * vec4(position, 1.0);
    surface.position = world.xyz;
    surface.normal = transpose(inverse(mat3(draw.model))) * normal;
    surface.tangent = vec4(mat3(draw.model) * tangent.xyz, tangent.w);
    surface.uv = uv;
    surface.material = draw.firstMaterial + gl_InstanceIndex;
    gl_ClipDistance[0] = dot(world, draw.clipPlane);
    gl_Position = camera.projection * camera.view * world;
}
