// Resolves a multisampled image, with weights that keep bright samples from aliasing.
#version 450
#extension GL_GOOGLE_include_directive : require
#include "lighting.glsl"

layout(set = 1, binding = 0) uniform sampler2DMS scene;
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 color;

void main() {
    ivec2 pixel = ivec2(uv * vec2(textureSize(scene)));
    vec4 sum = vec4(0.0);
    for (int i = textureSamples(scene) - 1; i >= 0; --i) {
        vec3 tap = texelFetch(scene, pixel, i).rgb;
        sum += vec4(tap, 1.0) / (1.0 + luminance(tap));
    }
    color = vec4(sum.rgb / sum.w * (1.0 - 0.5 * length(uv - 0.5)), 1.0);
}
