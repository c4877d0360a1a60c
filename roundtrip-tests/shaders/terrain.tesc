#version 460
// Patch outputs and a barrier.

layout(vertices = 3) out;
layout(location = 0) patch out float detail;

void main() {
    gl_out[gl_InvocationID].gl_Position = gl_in[gl_InvocationID].gl_Position;
    barrier();
    if (gl_InvocationID != 0) return;
    detail = clamp(64.0 / length(gl_out[1].gl_Position.xyz), 1.0, 16.0);
    gl_TessLevelInner[0] = detail;
    for (int edge = 0; edge < 3; ++edge) gl_TessLevelOuter[edge] = detail;
}
