// A rotating quad for each particle, with no vertex buffer.
#include "camera.hlsli"

struct Sprite { float3 center; float size; float4 color; float angle; int frame; };
StructuredBuffer<Sprite> sprites : register(t1);

struct Corner {
    float4 clip : SV_Position;
    float2 uv : TEXCOORD0;
    float4 color : COLOR;
    nointerpolation int frame : FRAME;
};

static const float2 CORNERS[6] = { {-1, -1}, {1, -1}, {1, 1}, {1, 1}, {-1, 1}, {-1, -1} };

Corner main(uint index : SV_VertexID) {
    Sprite sprite = sprites[index / 6];
    float2 corner = CORNERS[index % 6];
    float s = sin(sprite.angle), c = cos(sprite.angle);
    float4 center = mul(float4(sprite.center, 1), view);
    center.xy += mul(float2x2(c, -s, s, c), corner) * sprite.size;
    Corner result = { mul(projection, center), corner * 0.5 + 0.5, sprite.color, sprite.frame };
    return result;
}
