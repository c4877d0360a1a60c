// Soft particles from a flip book, with weighted blended transparency.
Texture2DArray flipBook : register(t0, space1);
Texture2D<float> sceneDepth : register(t1, space1);
SamplerState bilinear : register(s2, space1);

void main(float4 pixel : SV_Position, float2 uv : TEXCOORD0, float4 color : COLOR, nointerpolation int frame : FRAME,
          out float4 accumulation : SV_Target0, out float revealage : SV_Target1) {
    uint width, height, frames;
    flipBook.GetDimensions(width, height, frames);
    float4 texel = color * flipBook.Sample(bilinear, float3(uv, frame % int(frames)));
    float behind = sceneDepth.Load(int3(pixel.xy / 2, 0));
    revealage = texel.a * saturate(behind - pixel.z + 0.75);
    accumulation = float4(texel.rgb, 1) * revealage * clamp(3 * pow(1 - 0.9 * pixel.z, 3), 0.01, 3);
}
