#version 460
// A specialization constant, and an expression of one, as array lengths.

layout(constant_id = 0) const int JOINTS = 4;

layout(set = 0, binding = 0) uniform Skeleton { layout(row_major) mat4 pose[JOINTS]; };
layout(push_constant) uniform Camera { mat4 view_projection; } camera;

layout(location = 0) in vec3 position;
layout(location = 1) in vec4 weights;
layout(location = 0) flat out int instance;
invariant gl_Position;

void main() {
    vec4 moved[JOINTS + 1];
    moved[0] = vec4(0.0);
    for (int joint = 0; joint < JOINTS; ++joint) {
        moved[joint + 1] = moved[joint] + weights[joint & 3] * (pose[joint] * vec4(position, 1.0));
    }
    instance = gl_InstanceIndex;
    gl_Position = camera.view_projection * moved[JOINTS];
}
