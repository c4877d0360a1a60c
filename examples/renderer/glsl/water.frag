// Refraction and reflection, with absorption by depth.
#version 450
#extension GL_GOOGLE_include_directive : require
#define SURFACE in
#include "camera.glsl"
#include "lighting.glsl"
#include "surface.glsl"

layout(set = 1, binding = 0) uniform sampler2D scene;
layout(set = 1, binding = 1) uniform samplerCubeArray probes;
layout(set = 1, binding = 2) uniform sampler1D absorption;
layout(location = 0) out vec4 color;

void main() {
    vec3 incident = normalize(surface.position - camera.eye), n = normalize(surface.normal);
    n = faceforward(n, incident, n);
    vec2 screen = gl_FragCoord.xy / vec2(textureSize(scene, 0));
    vec4 below = texture(scene, screen + 0.05 * refract(incident, n, 1.0 / 1.33).xy);
    vec3 transmitted = below.rgb * exp(-texture(absorption, below.a).rgb * distance(surface.position, camera.eye));
    vec3 reflected = texture(probes, vec4(reflect(incident, n), surface.material)).rgb;
    color = vec4(mix(transmitted, reflected, fresnel(vec3(0.02), dot(n, -incident))), 1.0);
}
