cbuffer Camera : register(b0) {
    row_major float4x4 view;
    float4x4 projection;
    float3 eye;
    float time;
};

float4 toClip(float3 world) { return mul(projection, mul(float4(world, 1), view)); }
