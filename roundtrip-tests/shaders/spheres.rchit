#version 460
// A callable shader, a shader record, and a non-uniform index into an array without a length.
#extension GL_EXT_nonuniform_qualifier : require
#extension GL_EXT_ray_tracing : require

layout(set = 1, binding = 0) uniform samplerCube surfaces[];
layout(shaderRecordEXT) buffer Record { uint pattern; };
layout(location = 0) rayPayloadInEXT vec3 radiance;
layout(location = 1) callableDataEXT vec3 shade;
hitAttributeEXT vec3 normal;

void main() {
    shade = gl_ObjectToWorldEXT * vec4(normal, 0.0);
    executeCallableEXT(pattern, 1);
    radiance = shade * textureLod(surfaces[nonuniformEXT(gl_InstanceCustomIndexEXT)], normal, 0.0).rgb;
}
