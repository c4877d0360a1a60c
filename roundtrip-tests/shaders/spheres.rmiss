#version 460
// 16-bit floats, and floats that have no decimal form.
#extension GL_EXT_ray_tracing : require
#extension GL_EXT_shader_explicit_arithmetic_types_float16 : require

layout(location = 0) rayPayloadInEXT vec3 radiance;

void main() {
    float16_t height = float16_t(gl_WorldRayDirectionEXT.y) * 0.333hf;
    radiance = height > 0.33hf ? vec3(1.0 / 0.0) : vec3(height);
}
