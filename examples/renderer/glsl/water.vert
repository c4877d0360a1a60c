// A sum of Gerstner waves.
#version 450
#extension GL_GOOGLE_include_directive : require
#define SURFACE out
#include "camera.glsl"
#include "surface.glsl"

struct Wave { vec2 direction; float steepness; float wavelength; };
layout(set = 0, binding = 1) uniform Sea { Wave waves[4]; int waveCount; };
layout(location = 0) in vec3 position;

void gerstner(Wave wave, vec2 at, out vec3 offset, inout vec3 tangent, inout vec3 bitangent) {
    float k = 1.0 / wave.wavelength;
    vec2 d = normalize(wave.direction);
    float phase = k * dot(d, at) - sqrt(9.8 * k) * camera.time;
    float s = 0.1 * wave.steepness * sin(phase), c = 0.1 * wave.steepness * cos(phase);
    offset = vec3(d * c, s) / k;
    tangent += vec3(-d * s, c) * d.x;
    bitangent += vec3(-d * s, c) * d.y;
}

void main() {
    vec3 world = position, tangent = vec3(1, 0, 0), bitangent = vec3(0, 1, 0), offset;
    for (int i = 0; i < min(waveCount, waves.length()); ++i) {
        gerstner(waves[i], position.xy, offset, tangent, bitangent);
        world += offset;
    }
    surface.position = world;
    surface.normal = cross(tangent, bitangent);
    surface.tangent = vec4(tangent, 1.0);
    surface.uv = position.xy * 0.5 + 0.5;
    surface.material = 0u;
    gl_Position = camera.projection * camera.view * vec4(world, 1.0);
}
