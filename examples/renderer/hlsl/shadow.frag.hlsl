// The moments of a variance shadow map, for alpha-tested casters.
Texture2D opacity : register(t0, space1);
SamplerState trilinear : register(s1, space1);

void alphaTest(float alpha) {
    if (alpha < 0.3) discard;
}

float2 main(float2 uv : TEXCOORD0, float4 pixel : SV_Position) : SV_Target {
    float2 slope = float2(ddx_fine(pixel.z), ddy_coarse(pixel.z));
    // Distant mip levels lose coverage, so their alpha is scaled up.
    alphaTest(opacity.Sample(trilinear, uv).a * (1 + 0.25 * opacity.CalculateLevelOfDetail(trilinear, uv)));
    return float2(pixel.z, mad(pixel.z, pixel.z, 0.25 * dot(slope, slope)));
}
