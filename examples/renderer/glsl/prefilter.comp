// Convolves an environment map with the GGX lobe, by importance sampling.
#version 450
#extension GL_GOOGLE_include_directive : require
#include "lighting.glsl"
layout(local_size_x = 4, local_size_y = 2, local_size_z = 6) in;

layout(binding = 0) uniform samplerCube environment;
layout(binding = 1, rgba32f) writeonly uniform imageCube filtered;
layout(push_constant) uniform Level { float roughness; };

vec3 directionOf(uint face, vec2 at) {
    switch (face) {
    case 0u: return vec3(1.0, -at.y, -at.x);
    case 1u: return vec3(-1.0, -at.y, at.x);
    case 2u: return vec3(at.x, 1.0, at.y);
    case 3u: return vec3(at.x, -1.0, -at.y);
    case 4u: return vec3(at.x, -at.y, 1.0);
    default: return vec3(-at, -1.0);
    }
}

void main() {
    vec2 at = (vec2(gl_GlobalInvocationID.xy) + 0.5) / vec2(imageSize(filtered)) * 2.0 - 1.0;
    vec3 n = normalize(directionOf(gl_GlobalInvocationID.z, at));
    vec3 t = normalize(cross(abs(n.z) < 0.99 ? vec3(0, 0, 1) : vec3(1, 0, 0), n));
    vec4 sum = vec4(0.0);
    for (uint i = 0u; i < 16u; ++i) {
        float phi = 2.0 * PI * float(i) / 16.0, u = ldexp(float(bitfieldReverse(i)), -32);
        float cosine = sqrt((1.0 - u) / (1.0 + (pow(roughness, 4.0) - 1.0) * u));
        float sine = sqrt(max(1.0 - cosine * cosine, 0.0));
        vec3 h = mat3(t, cross(n, t), n) * vec3(cos(phi) * sine, sin(phi) * sine, cosine);
        vec3 l = reflect(-n, h);
        sum += vec4(textureLod(environment, l, roughness).rgb, 1.0) * max(dot(n, l), 0.0);
    }
    imageStore(filtered, ivec3(gl_GlobalInvocationID), sum / sum.w);
}
