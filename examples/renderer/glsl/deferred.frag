// The lighting subpass of a deferred renderer.
#version 450
#extension GL_GOOGLE_include_directive : require
#include "camera.glsl"
#include "lighting.glsl"

const uint DIRECTIONAL = 1u, POINT = 2u, SPOT = 3u;
layout(set = 1, binding = 0, input_attachment_index = 0) uniform subpassInput albedoInput;
layout(set = 1, binding = 1, input_attachment_index = 1) uniform subpassInput normalInput;
layout(set = 1, binding = 2, input_attachment_index = 2) uniform subpassInput depthInput;
layout(set = 1, binding = 3) uniform Lights { Light lights[8]; };
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 color;

void main() {
    vec4 albedo = subpassLoad(albedoInput), normal = subpassLoad(normalInput);
    vec4 world = inverse(camera.projection * camera.view) * vec4(uv * 2.0 - 1.0, subpassLoad(depthInput).r, 1.0);
    vec3 position = world.xyz / world.w, n = normalize(normal.xyz * 2.0 - 1.0), v = normalize(camera.eye - position);
    Material material = Material(albedo.rgb, normal.w, albedo.a);
    color = vec4(0.03 * albedo.rgb, 1.0);
    for (int i = 0; i < lights.length(); ++i) {
        vec3 l = lights[i].position - position;
        float strength = 1.0;
        switch (lights[i].kind) {
        case SPOT:
            strength = smoothstep(-1.0, lights[i].cone, dot(normalize(l), normalize(lights[i].direction)));
            // A spot light also fades as a point light does.
        case POINT:
            strength *= lights[i].range / (1.0 + dot(l, l));
            break;
        case DIRECTIONAL:
            l = lights[i].direction;
            break;
        default:
            continue;
        }
        color.rgb += shade(material, n, v, normalize(l)) * lights[i].color * strength;
    }
}
