// Temporal anti-aliasing, with the history clipped to the variance of the neighbourhood in YCoCg.
#version 450
layout(set = 1, binding = 0) uniform sampler2D current;
layout(set = 1, binding = 1) uniform sampler2D history;
layout(set = 1, binding = 2) uniform sampler2D motion;
layout(push_constant) uniform Frame { vec2 jitter; float feedback; } frame;
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 color;

const mat3 TO_YCOCG = mat3(0.25, 0.5, -0.25, 0.5, 0.0, 0.5, 0.25, -0.5, -0.25);

void main() {
    ivec2 size = textureSize(current, 0), pixel = ivec2(uv * vec2(size));
    vec3 mean = vec3(0.0), squares = vec3(0.0);
    for (int i = 0; i < 9; ++i) {
        vec3 tap = TO_YCOCG * texelFetch(current, clamp(pixel + ivec2(i % 3, i / 3) - 1, ivec2(0), size - 1), 0).rgb;
        mean += tap / 9.0;
        squares += tap * tap / 9.0;
    }
    vec3 deviation = sqrt(abs(squares - mean * mean)) + 1e-3;
    vec2 velocity = vec2(textureGather(motion, uv, 0).w, textureGather(motion, uv, 1).w) * 0.1;
    vec3 past = TO_YCOCG * texture(history, uv - velocity).rgb - mean, excess = abs(past / deviation);
    past = mean + past / max(1.0, max(excess.x, max(excess.y, excess.z)));
    vec3 now = texture(current, uv + frame.jitter / vec2(size)).rgb;
    color = vec4(mix(now, inverse(TO_YCOCG) * past, frame.feedback), 1.0);
    if (any(isnan(color)) || any(isinf(color))) color = vec4(now, 1.0);
}
