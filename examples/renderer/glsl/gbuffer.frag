// Fills the G-buffer from an array of textures that share one sampler.
#version 450
#extension GL_GOOGLE_include_directive : require
#define SURFACE in
#include "surface.glsl"

struct MaterialRecord { vec4 tint; uint albedoMap; uint normalMap; float cutoff; bool isTwoSided; };
layout(set = 1, binding = 0) readonly buffer Materials { MaterialRecord materials[]; };
layout(set = 1, binding = 1) uniform texture2D maps[8];
layout(set = 1, binding = 2) uniform sampler trilinear;
layout(location = 0) out vec4 albedo;
layout(location = 1) out vec2 packedNormal;
layout(location = 2) out uint materialId;

vec2 octahedral(vec3 n) {
    n /= abs(n.x) + abs(n.y) + abs(n.z);
    return n.z >= 0.0 ? n.xy : (1.0 - abs(n.yx)) * mix(vec2(-1.0), vec2(1.0), greaterThanEqual(n.xy, vec2(0.0)));
}

void main() {
    MaterialRecord material = materials[surface.material];
    albedo = material.tint * texture(sampler2D(maps[material.albedoMap], trilinear), surface.uv, -0.5);
    vec3 bump = texture(sampler2D(maps[material.normalMap], trilinear), surface.uv).xyz * 2.0 - 1.0;
    if (albedo.a < material.tint.a * material.cutoff * 0.5) discard;
    vec3 n = tangentFrame(surface.normal, surface.tangent) * bump;
    packedNormal = octahedral(material.isTwoSided && !gl_FrontFacing ? -n : n);
    materialId = bitfieldInsert(surface.material, uint(gl_FrontFacing), 15, 1);
}
