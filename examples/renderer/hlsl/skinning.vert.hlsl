// Morph targets from a texel buffer, then linear blend skinning with 3x4 joint matrices.
#include "camera.hlsli"
#include "surface.hlsli"

[[vk::constant_id(0)]] const int MORPH_TARGETS = 2;
struct Joint { row_major float3x4 transform; };
StructuredBuffer<Joint> joints : register(t1);
Buffer<float4> morphOffsets : register(t2);
cbuffer Morph : register(b3) { float morphWeights[4]; };

struct Vertex {
    float3 position : POSITION;
    float3 normal : NORMAL;
    float4 tangent : TANGENT;
    float2 uv : TEXCOORD0;
    uint4 joints : BLENDINDICES;
    float4 weights : BLENDWEIGHT;
};

Surface main(Vertex vertex, uint index : SV_VertexID) {
    for (int target = 0; target < MORPH_TARGETS; ++target)
        vertex.position += 0.1 * morphWeights[target] * morphOffsets[index * MORPH_TARGETS + target].xyz;
    float3x4 skin = joints[vertex.joints.x].transform * vertex.weights.x;
    [unroll] for (int i = 1; i < 4; ++i) skin += joints[vertex.joints[i]].transform * vertex.weights[i];
    skin /= dot(vertex.weights, 1);

    Surface surface = (Surface)0;
    surface.position = mul(skin, float4(vertex.position, 1));
    surface.normal = mul((float3x3)skin, vertex.normal);
    surface.tangent = float4(mul((float3x3)skin, vertex.tangent.xyz), vertex.tangent.w);
    surface.uv = vertex.uv;
    surface.material = vertex.joints.x;
    surface.clip = toClip(surface.position);
    return surface;
}
