const float PI = 3.14159265;

struct Material {
    vec3 albedo;
    float roughness;
    float metalness;
};

struct Light {
    vec3 position;
    float range;
    vec3 color;
    uint kind;
    vec3 direction;
    float cone;
};

float luminance(vec3 color) { return dot(color, vec3(0.2126, 0.7152, 0.0722)); }

vec3 fresnel(vec3 f0, float cosine) { return f0 + (1.0 - f0) * pow(clamp(1.0 - cosine, 0.001, 1.0), 5.0); }

// Cook-Torrance with the GGX distribution, times the cosine of the light.
vec3 shade(Material material, vec3 n, vec3 v, vec3 l) {
    vec3 h = normalize(v + l);
    float nl = max(dot(n, l), 0.0), nv = abs(dot(n, v)) + 1e-4, nh = max(dot(n, h), 0.0);
    float alpha = max(material.roughness * material.roughness, 0.02);
    float spread = nh * nh * (alpha * alpha - 1.0) + 1.0;
    float visibility = 0.5 / mix(2.0 * nl * nv, nl + nv, alpha);
    vec3 f = fresnel(mix(vec3(0.04), material.albedo, material.metalness), dot(v, h));
    vec3 diffuse = (1.0 - f) * (1.0 - material.metalness) * material.albedo;
    return (diffuse + f * visibility * alpha * alpha / (spread * spread)) * nl / PI;
}
