// Parallax occlusion mapping, which also pushes the fragment's depth back.
#version 450
#extension GL_GOOGLE_include_directive : require
#define SURFACE in
#include "camera.glsl"
#include "surface.glsl"

layout(set = 1, binding = 0) uniform sampler2D maps[2];
layout(location = 0) out vec4 color;
layout(depth_greater) out float gl_FragDepth;

void main() {
    vec3 v = normalize((camera.eye - surface.position) * tangentFrame(surface.normal, surface.tangent));
    vec2 dx = dFdx(surface.uv), dy = dFdy(surface.uv), uv = surface.uv;
    float layer = 1.0 / mix(16.0, 4.0, abs(v.z)), depth = 0.0, before, after = 0.0;
    vec2 stride = 0.1 * layer * v.xy / max(abs(v.z), 0.2);
    do {
        uv -= stride;
        depth += layer;
        before = after;
        after = textureGrad(maps[1], uv, dx, dy).r - depth;
    } while (after > 0.0 && depth < 1.0);
    uv += stride * clamp(after / min(after - before, -1e-3), 0.0, 1.0);
    if (uv != clamp(uv, 0.0, 1.0)) discard;
    color = textureGrad(maps[0], uv, dx, dy);
    gl_FragDepth = gl_FragCoord.z + 0.01 * depth;
}
