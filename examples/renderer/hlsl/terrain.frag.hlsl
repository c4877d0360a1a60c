// Triplanar layers chosen by an integer map, under a wireframe.
Texture2DArray layers : register(t0, space1);
Texture2D<uint2> layerIndices : register(t1, space1);
SamplerState anisotropic : register(s2, space1);

float3 triplanar(Texture2DArray source, SamplerState filter, float3 world, float3 normal, float layer) {
    float3x3 sides = float3x3(source.Sample(filter, float3(world.yz, layer)).rgb,
                              source.Sample(filter, float3(world.zx, layer)).rgb,
                              source.Sample(filter, float3(world.xy, layer)).rgb);
    return mul(normal * normal / dot(normal, normal), sides);
}

float4 main(centroid float3 world : POSITION, float3 normal : NORMAL, noperspective float3 barycentric : BARYCENTRIC)
    : SV_Target {
    uint2 size;
    layerIndices.GetDimensions(size.x, size.y);
    uint2 pair = layerIndices[uint2(frac(world.xy) * (size - 1))];
    float3 ground = lerp(triplanar(layers, anisotropic, world, normal, pair.x),
                         triplanar(layers, anisotropic, world, normal, pair.y), step(0.5, fmod(world.z * 4, 1)));
    float3 edges = smoothstep(0, fwidth(barycentric) + 1e-4, barycentric);
    return float4(ground * min(edges.x, min(edges.y, edges.z)), 1);
}
