// Ambient occlusion from a rotated hemisphere of samples.
[[vk::constant_id(0)]] const int KERNEL_SIZE = 8;
Texture2D<float> depths : register(t0, space1);
Texture2D<float3> normals : register(t1, space1);
cbuffer Kernel : register(b2, space1) { float4x4 projection; float4x4 unprojection; float4 samples[16]; };
SamplerState bilinear : register(s3, space1);
[[vk::push_constant]] cbuffer Settings { float radius; float bias; };

float3 viewPosition(float2 at) {
    float4 view = mul(unprojection, float4(at * 2 - 1, depths.Sample(bilinear, at), 1));
    return view.xyz / view.w;
}

float main(float2 uv : TEXCOORD0, float4 pixel : SV_Position) : SV_Target {
    float3 origin = viewPosition(uv), n = normalize(normals.Sample(bilinear, uv) * 2 - 1);
    float angle = 6.2831853 * frac(dot(pixel.xy, float2(0.7548777, 0.5698403)));
    float3 t = normalize(cross(n, float3(cos(angle), sin(angle), 0)));
    float3x3 frame = float3x3(t, cross(n, t), n);
    float occlusion = 0;
    for (int i = 0; i < KERNEL_SIZE; ++i) {
        float3 probe = origin + mul(samples[i].xyz, frame) * radius;
        float4 clip = mul(projection, float4(probe, 1));
        float gap = probe.z - viewPosition(clip.xy / clip.w * 0.5 + 0.5).z;
        [flatten] if (gap > 0.1 * bias) occlusion += smoothstep(0, 1, 0.2 * radius / gap);
    }
    return 1 - occlusion / KERNEL_SIZE;
}
