// The lighting subpass of a deferred renderer.
#include "camera.hlsli"
#include "lighting.hlsli"
#include "matrices.hlsli"

static const uint DIRECTIONAL = 1, POINT = 2, SPOT = 3;
[[vk::input_attachment_index(0)]] [[vk::binding(0, 1)]] SubpassInput albedoInput;
[[vk::input_attachment_index(1)]] [[vk::binding(1, 1)]] SubpassInput normalInput;
[[vk::input_attachment_index(2)]] [[vk::binding(2, 1)]] SubpassInput<float> depthInput;
cbuffer Lights : register(b3, space1) { Light lights[8]; };

float4 main(float2 uv : TEXCOORD0) : SV_Target {
    float4 albedo = albedoInput.SubpassLoad(), normal = normalInput.SubpassLoad();
    float4x4 toWorld = affineInverse(mul(projection, transpose(view)));
    float3 position = mul(toWorld, float4(uv * 2 - 1, depthInput.SubpassLoad(), 1)).xyz;
    float3 n = normalize(normal.xyz * 2 - 1), v = normalize(eye - position), color = 0.03 * albedo.rgb;
    Material material = { albedo.rgb, normal.w, albedo.a };
    for (int i = 0; i < 8; ++i) {
        float3 l = lights[i].position - position;
        float strength = 1;
        switch (lights[i].kind) {
        case SPOT:
            strength = smoothstep(-1, lights[i].cone, dot(normalize(l), normalize(lights[i].direction)));
            // A spot light also fades as a point light does.
        case POINT:
            strength *= lights[i].range / (1 + dot(l, l));
            break;
        case DIRECTIONAL:
            l = lights[i].direction;
            break;
        default:
            continue;
        }
        color += shade(material, n, v, normalize(l)) * lights[i].color * strength;
    }
    return float4(color, 1);
}
