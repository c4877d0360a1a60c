// Glyph quads with a packed sRGB colour, cut to a scissor rectangle.
[[vk::push_constant]] cbuffer Panel { float2x3 transform; float4 scissor; };

struct Glyph {
    float4 clip : SV_Position;
    float2 uv : TEXCOORD0;
    float4 color : COLOR;
    float4 inside : SV_ClipDistance;
};

Glyph main(float2 position : POSITION, float2 uv : TEXCOORD0, uint packedColor : COLOR) {
    float4 srgb = (packedColor >> uint4(0, 8, 16, 24) & 255) / 255.0;
    float2 placed = mul(transform, float3(position, 1));
    Glyph glyph;
    glyph.clip = float4(placed, 0, 1);
    glyph.uv = uv;
    glyph.color = float4(srgb.rgb < 0.04045 ? srgb.rgb / 12.92 : pow((srgb.rgb + 0.055) / 1.055, 2.4), srgb.a);
    glyph.inside = scissor + float4(placed, -placed);
    return glyph;
}
