// The moments of a variance shadow map, for alpha-tested casters.
#version 450
layout(set = 1, binding = 0) uniform sampler2D opacity;
layout(location = 0) in vec2 uv;
layout(location = 0) out vec2 moments;

void alphaTest(float alpha) {
    if (alpha < 0.3) discard;
}

void main() {
    float depth = gl_FragCoord.z;
    vec2 slope = vec2(dFdxFine(depth), dFdyCoarse(depth));
    // Distant mip levels lose coverage, so their alpha is scaled up.
    alphaTest(texture(opacity, uv).a * (1.0 + 0.25 * max(textureQueryLod(opacity, uv).y, 0.0)));
    moments = vec2(depth, fma(depth, depth, 0.25 * dot(slope, slope)));
}
