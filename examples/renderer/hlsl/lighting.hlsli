static const float PI = 3.14159265;

struct Material {
    float3 albedo;
    float roughness;
    float metalness;
};

struct Light {
    float3 position;
    float range;
    float3 color;
    uint kind;
    float3 direction;
    float cone;
};

float luminance(float3 color) { return dot(color, float3(0.2126, 0.7152, 0.0722)); }

float3 fresnel(float3 f0, float cosine) { return lerp(f0, 1, pow(max(saturate(1 - cosine), 0.001), 5)); }

// Cook-Torrance with the GGX distribution, times the cosine of the light.
float3 shade(Material material, float3 n, float3 v, float3 l) {
    float3 h = normalize(v + l);
    float nl = saturate(dot(n, l)), nv = abs(dot(n, v)) + 1e-4, nh = saturate(dot(n, h));
    float alpha = max(material.roughness * material.roughness, 0.02);
    float spread = mad(nh * nh, alpha * alpha - 1, 1);
    float visibility = 0.5 * rcp(lerp(2 * nl * nv, nl + nv, alpha));
    float3 f = fresnel(lerp(0.04, material.albedo, material.metalness), dot(v, h));
    float3 diffuse = (1 - f) * (1 - material.metalness) * material.albedo;
    return (diffuse + f * visibility * alpha * alpha / (spread * spread)) * nl / PI;
}
