// Soft particles from a flip book, with weighted blended transparency.
#version 450
layout(set = 1, binding = 0) uniform sampler2DArray flipBook;
layout(set = 1, binding = 1) uniform sampler2D sceneDepth;
layout(location = 0) in vec2 uv;
layout(location = 1) in vec4 color;
layout(location = 2) flat in int frame;
layout(location = 0) out vec4 accumulation;
layout(location = 1) out float revealage;

void main() {
    vec4 texel = color * texture(flipBook, vec3(uv, frame % textureSize(flipBook, 0).z));
    float behind = texelFetch(sceneDepth, ivec2(gl_FragCoord.xy) / 2, 0).r;
    float alpha = texel.a * clamp((behind - gl_FragCoord.z) + 0.75, 0.0, 1.0);
    accumulation = vec4(texel.rgb * alpha, alpha) * clamp(3.0 * pow(1.0 - 0.9 * gl_FragCoord.z, 3.0), 0.01, 3.0);
    revealage = alpha;
}
