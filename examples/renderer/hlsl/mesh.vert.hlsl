// Static meshes, cut by a plane for planar reflections.
#include "camera.hlsli"
#include "matrices.hlsli"
#include "surface.hlsli"

struct Draw { float4x4 model; float4 clipPlane; uint firstMaterial; };
[[vk::push_constant]] ConstantBuffer<Draw> draw;

struct Vertex { float3 position : POSITION; float3 normal : NORMAL; float4 tangent : TANGENT; float2 uv : TEXCOORD0; };

Surface main(Vertex vertex, uint instance : SV_InstanceID, out float cut : SV_ClipDistance) {
    float4 world = mul(draw.model, float4(vertex.position, 1));
    Surface surface;
    surface.clip = toClip(world.xyz);
    surface.position = world.xyz;
    surface.normal = mul(vertex.normal, inverse((float3x3)draw.model));
    surface.tangent = float4(mul((float3x3)draw.model, vertex.tangent.xyz), vertex.tangent.w);
    surface.uv = vertex.uv;
    surface.material = draw.firstMaterial + instance;
    cut = dot(world, draw.clipPlane);
    return surface;
}
