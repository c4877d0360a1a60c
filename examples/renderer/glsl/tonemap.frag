// Exposure, a tone curve chosen by a specialization constant, a grading table and dithering.
#version 450
layout(constant_id = 0) const int CURVE = 2;
layout(set = 1, binding = 0) uniform sampler2D scene;
layout(set = 1, binding = 1) uniform sampler3D grading;
layout(set = 1, binding = 2) readonly buffer Exposure { float averageLuminance; };
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 color;

const int BAYER[4][4] = {{0, 8, 2, 10}, {12, 4, 14, 6}, {3, 11, 1, 9}, {15, 7, 13, 5}};

vec3 toneCurve(vec3 x) {
    switch (CURVE) {
    case 0: return x / (1.0 + x);
    case 1: return tanh(x);
    case 2:
    case 3: return clamp(x * (2.51 * x + 0.03) / (x * (2.43 * x + 0.59) + 0.14), 0.0, 1.0);
    }
    return min(x, 1.0);
}

void main() {
    vec3 mapped = toneCurve(texture(scene, uv).rgb * 0.18 / averageLuminance);
    vec3 size = vec3(textureSize(grading, 0));
    mapped = textureLod(grading, (mapped * (size - 1.0) + 0.5) / size, 0.0).rgb;
    ivec2 cell = ivec2(gl_FragCoord.xy) & 3;
    color = vec4(floor(pow(mapped, vec3(1.0 / 2.2)) * 255.0 + BAYER[cell.y][cell.x] / 16.0) / 255.0, 1.0);
}
