// One step down the bloom chain. The first also applies a soft threshold and tames fireflies.
#version 450
#extension GL_GOOGLE_include_directive : require
#include "lighting.glsl"

layout(set = 1, binding = 0) uniform sampler2D source;
layout(push_constant) uniform Step { float threshold; float knee; bool isFirst; };
layout(location = 0) in vec2 uv;
layout(location = 0) out vec3 color;

void main() {
    vec3 taps[5] = vec3[](texture(source, uv).rgb,
        textureOffset(source, uv, ivec2(-1, -1)).rgb, textureOffset(source, uv, ivec2(1, -1)).rgb,
        textureOffset(source, uv, ivec2(-1, 1)).rgb, textureOffset(source, uv, ivec2(1, 1)).rgb);
    vec4 sum = vec4(0.0);
    for (int i = 0; i < taps.length(); ++i) {
        float weight = (i == 0 ? 4.0 : 1.0) / (isFirst ? 1.0 + luminance(taps[i]) : 1.0);
        sum += vec4(taps[i], 1.0) * weight;
    }
    color = sum.rgb / sum.w;
    if (!isFirst) return;
    float brightness = max(color.r, max(color.g, color.b));
    float soft = clamp(brightness - 0.5 * threshold + knee, 0.0, 2.0 * knee);
    color *= max(soft * soft / (4.0 * knee), brightness - 0.5 * threshold) / brightness;
}
