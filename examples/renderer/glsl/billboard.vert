// A rotating quad for each particle, with no vertex buffer.
#version 450
#extension GL_GOOGLE_include_directive : require
#include "camera.glsl"

struct Sprite { vec3 center; float size; vec4 color; float angle; int frame; };
layout(set = 0, binding = 1) readonly buffer Sprites { Sprite sprites[]; };
layout(location = 0) out vec2 uv;
layout(location = 1) out vec4 color;
layout(location = 2) flat out int frame;

const vec2 CORNERS[6] = vec2[](vec2(-1, -1), vec2(1, -1), vec2(1, 1), vec2(1, 1), vec2(-1, 1), vec2(-1, -1));

void main() {
    Sprite sprite = sprites[gl_VertexIndex / 6];
    vec2 corner = CORNERS[gl_VertexIndex % 6];
    float s = sin(sprite.angle), c = cos(sprite.angle);
    vec4 center = camera.view * vec4(sprite.center, 1.0);
    center.xy += mat2(c, s, -s, c) * corner * sprite.size;
    uv = corner * 0.5 + 0.5;
    color = sprite.color;
    frame = sprite.frame;
    gl_Position = camera.projection * center;
}
