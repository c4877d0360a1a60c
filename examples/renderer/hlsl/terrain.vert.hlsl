// A grid displaced by a height map.
#include "camera.hlsli"

Texture2D<float> heights : register(t1);
SamplerState bilinear : register(s2);

float4 main(float2 grid : POSITION, uint index : SV_VertexID, out centroid float3 world : POSITION,
            out float3 normal : NORMAL, out noperspective float3 barycentric : BARYCENTRIC) : SV_Position {
    float2 uv = grid * 0.5 + 0.5;
    uint width, length;
    heights.GetDimensions(width, length);
    float height = heights.SampleLevel(bilinear, uv, 0);
    float east = heights.SampleLevel(bilinear, uv, 0, int2(1, 0));
    float north = heights.SampleLevel(bilinear, uv, 0, int2(0, 1));
    world = float3(grid, height);
    normal = normalize(float3(height - east, height - north, 2.0 / width));
    barycentric = index % 3 == uint3(0, 1, 2);
    return toClip(world);
}
