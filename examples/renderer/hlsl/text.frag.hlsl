// Glyphs from a multi-channel distance field, shaded for each sample, with their coverage in a second target.
Texture2D<float3> atlas : register(t0, space1);
SamplerState bilinear : register(s1, space1);

float median(float3 v) { return max(min(v.r, v.g), min(max(v.r, v.g), v.b)); }

float4 main(sample float2 uv : TEXCOORD0, float4 color : COLOR, out float4 coverage : SV_Target1) : SV_Target0 {
    float2 subpixel = ddx(uv) / 3;
    float3 field;
    for (int i = 0; i < 3; ++i) field[i] = median(atlas.Sample(bilinear, uv + (i - 1) * subpixel)) - 0.5;
    coverage = float4(saturate(field / (fwidth(field.g) + 0.1) + 0.5), 1) * color.a;
    return float4(color.rgb, 1) * coverage;
}
