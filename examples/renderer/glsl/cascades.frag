// Cascaded shadow maps with percentage-closer filtering.
#version 450
#extension GL_GOOGLE_include_directive : require
#define SURFACE in
#include "camera.glsl"
#include "surface.glsl"

layout(constant_id = 1) const int PCF_RADIUS = 1;
const int PCF_WIDTH = 2 * PCF_RADIUS + 1;
layout(set = 1, binding = 0) uniform Cascades { mat4 lightMatrices[4]; vec4 splits; vec3 sunDirection; };
layout(set = 1, binding = 1) uniform sampler2DArrayShadow shadowMap;
layout(location = 0) out vec4 color;

int cascadeAt(float depth) {
    for (int i = 0; i < 3; ++i)
        if (depth < splits[i]) return i;
    return 3;
}

float sunlight(vec3 world, int cascade) {
    vec4 clip = lightMatrices[cascade] * vec4(world, 1.0);
    vec3 at = vec3(clip.xy * 0.5 + 0.5 * clip.w, clip.z) / clip.w;
    if (any(lessThan(at, vec3(0.0))) || any(greaterThan(at, vec3(1.0)))) return 1.0;
    vec2 texel = 1.0 / vec2(textureSize(shadowMap, 0).xy);
    float lit = 0.0;
    for (int y = -PCF_RADIUS; y <= PCF_RADIUS; ++y)
        for (int x = -PCF_RADIUS; x <= PCF_RADIUS; ++x)
            lit += texture(shadowMap, vec4(at.xy + vec2(x, y) * texel, cascade, at.z));
    return lit / float(PCF_WIDTH * PCF_WIDTH);
}

void main() {
    int cascade = cascadeAt((camera.view * vec4(surface.position, 1.0)).z);
    float diffuse = max(dot(normalize(surface.normal), normalize(sunDirection)), 0.0);
    color = vec4(vec3(0.1 + diffuse * sunlight(surface.position, cascade)), 1.0);
}
