// Glyph quads with a packed sRGB colour, cut to a scissor rectangle.
#version 450
layout(push_constant) uniform Panel { mat3x2 transform; vec4 scissor; } panel;
layout(location = 0) in vec2 position;
layout(location = 1) in vec2 inUv;
layout(location = 2) in uint packedColor;
layout(location = 0) out vec2 uv;
layout(location = 1) out vec4 color;
out float gl_ClipDistance[4];

void main() {
    vec4 srgb = unpackUnorm4x8(packedColor);
    vec3 curve = pow((srgb.rgb + 0.055) / 1.055, vec3(2.4));
    color = vec4(mix(curve, srgb.rgb / 12.92, lessThan(srgb.rgb, vec3(0.04045))), srgb.a);
    uv = inUv;
    vec2 placed = panel.transform * vec3(position, 1.0);
    vec4 inside = panel.scissor + vec4(placed, -placed);
    for (int edge = 0; edge < 4; ++edge) gl_ClipDistance[edge] = inside[edge];
    gl_Position = vec4(placed, 0.0, 1.0);
}
