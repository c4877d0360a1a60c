// Single scattering in an atmosphere, and a panorama of stars.
#version 450
layout(constant_id = 1) const uint STEPS = 6u;
layout(constant_id = 2) const float ANISOTROPY = 0.76;
layout(set = 1, binding = 0) uniform Sky { vec3 sunDirection; float altitude; vec3 rayleigh; float mie; };
layout(set = 1, binding = 1) uniform sampler2D stars;
layout(location = 0) in vec3 direction;
layout(location = 0) out vec4 color;

bool hitSphere(vec3 origin, vec3 ray, float radius, out float near, out float far) {
    float b = dot(origin, ray), discriminant = b * b - dot(origin, origin) + radius * radius;
    near = far = 0.0;
    if (discriminant < 0.0) return false;
    near = -b - sqrt(discriminant);
    far = -b + sqrt(discriminant);
    return far > 0.0;
}

void main() {
    vec3 ray = normalize(direction), origin = vec3(0.0, 6.0 + 0.5 * altitude, 0.0);
    color = textureLod(stars, vec2(atan(ray.z, ray.x), 2.0 * acos(ray.y)) / radians(360.0), 0.0);
    float near, far, ground, unused;
    if (!hitSphere(origin, ray, 7.0, near, far)) return;
    if (hitSphere(origin, ray, 6.0, ground, unused)) far = ground;
    float mu = dot(ray, normalize(sunDirection)), g = ANISOTROPY, stride = far / float(STEPS), depth = 0.0;
    vec3 phase = rayleigh * 0.06 * (1.0 + mu * mu) + mie * 0.08 * (1.0 - g * g) / pow(1.0 + g * g - 2.0 * g * mu, 1.5);
    vec3 scattered = vec3(0.0);
    for (uint i = 0u; i < STEPS; ++i) {
        float density = exp2(4.0 * (6.0 - length(origin + ray * stride * (float(i) + 0.5)))) * stride;
        depth += density;
        scattered += density * exp(-depth * (rayleigh + mie));
    }
    color.rgb = color.rgb * exp(-depth) + scattered * phase;
}
