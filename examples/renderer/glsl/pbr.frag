// Metal-roughness shading with a sun and image-based lighting.
#version 450
#extension GL_GOOGLE_include_directive : require
#define SURFACE in
#include "camera.glsl"
#include "lighting.glsl"
#include "surface.glsl"

layout(constant_id = 1) const bool HAS_NORMAL_MAP = true;
layout(set = 1, binding = 0) uniform Sun { Light sun; vec3 harmonics[4]; };
layout(set = 1, binding = 1) uniform sampler2D baseColor;
layout(set = 1, binding = 2) uniform sampler2D normalMap;
layout(set = 1, binding = 3) uniform sampler2D occlusionRoughnessMetal;
layout(set = 1, binding = 4) uniform samplerCube environment;
layout(set = 1, binding = 5) uniform sampler2D brdfTable;
layout(location = 0) out vec4 color;

vec3 ambient(Material material, vec3 n, vec3 v) {
    float nv = abs(dot(n, v)), level = material.roughness * float(textureQueryLevels(environment) - 1);
    vec2 brdf = texture(brdfTable, vec2(nv, material.roughness)).rg;
    vec3 f0 = mix(vec3(0.04), material.albedo, material.metalness);
    vec3 irradiance = harmonics[0] + harmonics[1] * n.y + harmonics[2] * n.z + harmonics[3] * n.x;
    vec3 specular = textureLod(environment, reflect(-v, n), level).rgb * (f0 * brdf.x + brdf.y);
    return irradiance * material.albedo * (1.0 - material.metalness) + specular;
}

void main() {
    vec4 base = texture(baseColor, surface.uv);
    vec3 orm = texture(occlusionRoughnessMetal, surface.uv).rgb;
    vec3 n = normalize(surface.normal), v = normalize(camera.eye - surface.position);
    if (HAS_NORMAL_MAP)
        n = normalize(tangentFrame(n, surface.tangent) * (texture(normalMap, surface.uv).xyz * 2.0 - 1.0));
    Material material = Material(base.rgb, orm.g, orm.b);
    color = vec4(shade(material, n, v, normalize(sun.direction)) * sun.color + ambient(material, n, v) * orm.r, base.a);
}
