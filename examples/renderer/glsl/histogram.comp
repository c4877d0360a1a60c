// Counts pixels by the logarithm of their luminance, first in each workgroup.
#version 450
#extension GL_GOOGLE_include_directive : require
#include "lighting.glsl"
layout(local_size_x = 8, local_size_y = 4) in;

layout(binding = 0) readonly buffer Pixels { vec4 pixels[]; };
layout(binding = 1) coherent buffer Histogram { uint bins[32]; int darkestExponent; };
layout(push_constant) uniform Range { float lowestLog; float logRange; };
shared uint localBins[32];

uint binOf(float brightness) {
    if (brightness < 0.005) return 0u;
    return uint(clamp((log2(brightness) + 2.0 + lowestLog) / (2.0 + logRange), 0.0, 1.0) * 30.0 + 1.0);
}

void main() {
    localBins[gl_LocalInvocationIndex] = 0u;
    barrier();
    uint width = gl_NumWorkGroups.x * gl_WorkGroupSize.x;
    float brightness = luminance(pixels[gl_GlobalInvocationID.y * width + gl_GlobalInvocationID.x].rgb);
    atomicAdd(localBins[binOf(brightness)], 1u);
    int exponent;
    frexp(brightness, exponent);
    atomicMin(darkestExponent, exponent);
    barrier();
    atomicAdd(bins[gl_LocalInvocationIndex], localBins[gl_LocalInvocationIndex]);
}
