// One triangle that covers the screen.
void main(uint index : SV_VertexID, out float2 uv : TEXCOORD0, out float4 clip : SV_Position) {
    uv = float2(index << 1 & 2, index & 2);
    clip = float4(uv * 2 - 1, 0, 1);
}
