// Ambient occlusion from a rotated hemisphere of samples. A specialization constant sizes the kernel.
#version 450
layout(constant_id = 0) const int KERNEL_SIZE = 8;
layout(set = 1, binding = 0) uniform sampler2D depths;
layout(set = 1, binding = 1) uniform sampler2D normals;
layout(set = 1, binding = 2) uniform Kernel { mat4 projection; mat4 unprojection; vec4 samples[KERNEL_SIZE]; } kernel;
layout(push_constant) uniform Settings { float radius; float bias; };
layout(location = 0) in vec2 uv;
layout(location = 0) out float visibility;

vec3 viewPosition(vec2 at) {
    vec4 view = kernel.unprojection * vec4(at * 2.0 - 1.0, texture(depths, at).r, 1.0);
    return view.xyz / view.w;
}

void main() {
    vec3 origin = viewPosition(uv), n = normalize(texture(normals, uv).xyz * 2.0 - 1.0);
    float angle = 6.2831853 * fract(dot(gl_FragCoord.xy, vec2(0.7548777, 0.5698403)));
    vec3 t = normalize(cross(n, vec3(cos(angle), sin(angle), 0.0)));
    mat3 frame = mat3(t, cross(n, t), n);
    float occlusion = 0.0;
    for (int i = 0; i < KERNEL_SIZE; ++i) {
        vec3 probe = origin + frame * kernel.samples[i].xyz * radius;
        vec4 clip = kernel.projection * vec4(probe, 1.0);
        float gap = probe.z - viewPosition(clip.xy / clip.w * 0.5 + 0.5).z;
        occlusion += gap > 0.1 * bias ? smoothstep(0.0, 1.0, 0.2 * radius / gap) : 0.0;
    }
    visibility = 1.0 - occlusion / KERNEL_SIZE;
}
