// Instances into one cascade of a shadow map. The rows of the model matrix are vertex inputs.
cbuffer Cascades : register(b0) { float4x4 lightMatrices[4]; };
[[vk::push_constant]] cbuffer Pass { uint cascade; float bias; };

float4 main(float3 position : POSITION, float2 inUv : TEXCOORD0, float4x4 model : MODEL, out float2 uv : TEXCOORD0)
    : SV_Position {
    uv = inUv;
    float4 clip = mul(lightMatrices[cascade % 4], mul(model, float4(position, 1)));
    // Casters before the near plane are flattened onto it.
    clip.z = max(clip.z + 0.01 * bias, 0);
    return clip;
}
