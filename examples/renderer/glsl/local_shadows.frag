// A point light with a cube shadow map, and a spot light with a cookie and soft shadows.
#version 450
#extension GL_GOOGLE_include_directive : require
#define SURFACE in
#include "lighting.glsl"
#include "surface.glsl"

layout(set = 1, binding = 0) uniform Lights { Light point; Light spot; mat4 spotMatrix; };
layout(set = 1, binding = 1) uniform samplerCubeShadow pointShadow;
layout(set = 1, binding = 2) uniform texture2D spotDepth;
layout(set = 1, binding = 3) uniform samplerShadow comparing;
layout(set = 1, binding = 4) uniform sampler nearest;
layout(set = 1, binding = 5) uniform sampler2D cookie;
layout(location = 0) out vec4 color;

// The farther the blockers are from the receiver, the wider the filter.
float softShadow(texture2D depths, vec4 clip) {
    vec3 at = clip.xyz / clip.w;
    vec4 blockers = textureGather(sampler2D(depths, nearest), at.xy);
    float penumbra = clamp(at.z - dot(blockers, vec4(0.25)), 0.0, 1.0);
    float hard = textureProj(sampler2DShadow(depths, comparing), clip);
    vec4 wide = textureGatherOffset(sampler2DShadow(depths, comparing), at.xy, at.z, ivec2(-1, 1));
    return mix(hard, dot(wide, vec4(0.25)), penumbra);
}

void main() {
    vec3 fromPoint = surface.position - point.position;
    vec4 clip = spotMatrix * vec4(surface.position, 1.0);
    vec3 light = point.color * texture(pointShadow, vec4(fromPoint, length(fromPoint) / (4.0 * point.range)));
    light += spot.color * textureProj(cookie, clip.xyw).rgb * softShadow(spotDepth, clip);
    color = vec4(light * abs(normalize(surface.normal).z), 1.0);
}
