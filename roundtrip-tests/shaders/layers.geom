#version 460
// Emitted vertices, a do-while loop, and an interface block.

layout(triangles, invocations = 2) in;
layout(triangle_strip, max_vertices = 3) out;
layout(location = 0) in Corner { vec2 uv; } corners[];
layout(location = 0) noperspective out vec2 uv;

void main() {
    int corner = 0;
    do {
        gl_Layer = gl_InvocationID;
        gl_Position = gl_in[corner].gl_Position;
        uv = corners[corner].uv;
        EmitVertex();
    } while (++corner < 3);
    EndPrimitive();
}
