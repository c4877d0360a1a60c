// Glyphs from a multi-channel distance field, shaded for each sample, with dual-source blending.
#version 450
layout(set = 1, binding = 0) uniform sampler2D atlas;
layout(location = 0) sample in vec2 uv;
layout(location = 1) in vec4 color;
layout(location = 0, index = 0) out vec4 ink;
layout(location = 0, index = 1) out vec4 coverage;

float median(vec3 v) { return max(min(v.r, v.g), min(max(v.r, v.g), v.b)); }

void main() {
    vec2 subpixel = dFdx(uv) / 3.0;
    vec3 field;
    for (int i = 0; i < 3; ++i) field[i] = median(texture(atlas, uv + float(i - 1) * subpixel).rgb) - 0.5;
    coverage = vec4(clamp(field / (fwidth(field.g) + 0.1) + 0.5, 0.0, 1.0), 1.0) * color.a;
    ink = vec4(color.rgb, 1.0) * coverage;
}
