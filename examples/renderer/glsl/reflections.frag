// Screen-space reflections: a march along the ray, then a bisection.
#version 450
#extension GL_GOOGLE_include_directive : require
#include "camera.glsl"

layout(set = 1, binding = 0) uniform sampler2D scene;
layout(set = 1, binding = 1) uniform sampler2D normalsAndDepths;
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 color;

struct Hit { vec2 uv; float confidence; bool isFound; };

bool isBehind(vec3 at) { return at.z > textureLod(normalsAndDepths, at.xy, 0.0).w; }

Hit march(vec3 at, vec3 stride) {
    for (int i = 0; i < 12; ++i) {
        at += stride;
        if (any(greaterThan(abs(at - 0.5), vec3(0.5)))) break;
        if (!isBehind(at)) continue;
        int refinements = 3;
        while (refinements-- > 0) {
            stride *= 0.5;
            at += isBehind(at) ? -stride : stride;
        }
        return Hit(at.xy, 1.0 - float(i) / 12.0, true);
    }
    return Hit(vec2(0.0), 0.0, false);
}

void main() {
    vec4 here = texture(normalsAndDepths, uv);
    vec3 ray = reflect(normalize(vec3(uv * 2.0 - 1.0, 1.0)), normalize(mat3(camera.view) * (here.xyz - 0.5)));
    Hit hit = march(vec3(uv, here.w), 0.04 * ray);
    color = texture(scene, uv);
    if (hit.isFound) color.rgb += textureLod(scene, hit.uv, 1.0 - hit.confidence).rgb * hit.confidence;
}
