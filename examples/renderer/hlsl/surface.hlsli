// What the mesh, skinning and water stages pass on.
struct Surface {
    float4 clip : SV_Position;
    float3 position : POSITION;
    float3 normal : NORMAL;
    float4 tangent : TANGENT;
    float2 uv : TEXCOORD0;
    nointerpolation uint material : MATERIAL;
};

// Its rows are the tangent, the bitangent and the normal.
float3x3 tangentFrame(Surface surface) {
    float3 n = normalize(surface.normal), t = normalize(surface.tangent.xyz - n * dot(n, surface.tangent.xyz));
    return float3x3(t, cross(n, t) * sign(surface.tangent.w), n);
}
