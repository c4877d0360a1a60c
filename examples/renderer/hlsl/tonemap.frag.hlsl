// Exposure, a tone curve chosen by a specialization constant, a grading table and dithering.
[[vk::constant_id(0)]] const int CURVE = 2;
Texture2D scene : register(t0, space1);
Texture3D grading : register(t1, space1);
StructuredBuffer<float> averageLuminance : register(t2, space1);
SamplerState bilinear : register(s3, space1);

static const int BAYER[4][4] = { {0, 8, 2, 10}, {12, 4, 14, 6}, {3, 11, 1, 9}, {15, 7, 13, 5} };

float3 toneCurve(float3 x) {
    switch (CURVE) {
    case 0: return x / (1 + x);
    case 1: return tanh(x);
    case 2:
    case 3: return saturate(x * (2.51 * x + 0.03) / (x * (2.43 * x + 0.59) + 0.14));
    }
    return min(x, 1);
}

float4 main(float2 uv : TEXCOORD0, float4 pixel : SV_Position) : SV_Target {
    float3 mapped = toneCurve(scene.Sample(bilinear, uv).rgb * 0.18 / averageLuminance[0]), size;
    grading.GetDimensions(size.x, size.y, size.z);
    mapped = grading.SampleLevel(bilinear, (mapped * (size - 1) + 0.5) / size, 0).rgb;
    int2 cell = int2(pixel.xy) & 3;
    return float4(floor(pow(mapped, 1 / 2.2) * 255 + BAYER[cell.y][cell.x] / 16.0) / 255, 1);
}
