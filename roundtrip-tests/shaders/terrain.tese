#version 460
// Several execution modes, `precise`, and sampling at a given level.

layout(triangles, fractional_odd_spacing, ccw) in;
layout(location = 0) patch in float detail;
layout(set = 0, binding = 0) uniform sampler2D heights;

void main() {
    precise vec4 point = gl_TessCoord.x * gl_in[0].gl_Position + gl_TessCoord.y * gl_in[1].gl_Position;
    point += gl_TessCoord.z * gl_in[2].gl_Position;
    point.y += textureLodOffset(heights, point.xz, 4.0 - log2(detail), ivec2(1, -1)).r;
    gl_Position = point;
}
