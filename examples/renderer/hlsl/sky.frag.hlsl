// Single scattering in an atmosphere, and a panorama of stars.
[[vk::constant_id(1)]] const uint STEPS = 6;
[[vk::constant_id(2)]] const float ANISOTROPY = 0.76;
cbuffer Sky : register(b0, space1) { float3 sunDirection; float altitude; float3 rayleigh; float mie; };
Texture2D stars : register(t1, space1);
SamplerState bilinear : register(s2, space1);

bool hitSphere(float3 origin, float3 ray, float radius, out float near, out float far) {
    float b = dot(origin, ray), discriminant = b * b - dot(origin, origin) + radius * radius;
    near = far = 0;
    if (discriminant < 0) return false;
    near = -b - sqrt(discriminant);
    far = -b + sqrt(discriminant);
    return far > 0;
}

float4 main(float3 direction : DIRECTION) : SV_Target {
    float3 ray = normalize(direction), origin = float3(0, 6 + 0.5 * altitude, 0);
    float4 color = stars.SampleLevel(bilinear, float2(atan2(ray.z, ray.x), 2 * acos(ray.y)) / radians(360.0), 0);
    float near, far, ground, unused;
    if (!hitSphere(origin, ray, 7, near, far)) return color;
    if (hitSphere(origin, ray, 6, ground, unused)) far = ground;
    float mu = dot(ray, normalize(sunDirection)), g = ANISOTROPY, stride = far / STEPS, depth = 0;
    float3 phase = rayleigh * 0.06 * (1 + mu * mu) + mie * 0.08 * (1 - g * g) / pow(1 + g * g - 2 * g * mu, 1.5);
    float3 scattered = 0;
    for (uint i = 0; i < STEPS; ++i) {
        float density = exp2(4 * (6 - length(origin + ray * stride * (i + 0.5)))) * stride;
        depth += density;
        scattered += density * exp(-depth * (rayleigh + mie));
    }
    return float4(color.rgb * exp(-depth) + scattered * phase, color.a);
}
