// A box that follows the camera, on the far plane.
#version 450
#extension GL_GOOGLE_include_directive : require
#include "camera.glsl"

layout(location = 0) in vec3 position;
layout(location = 0) out vec3 direction;

void main() {
    direction = position;
    gl_Position = (camera.projection * mat4(mat3(camera.view)) * vec4(position, 1.0)).xyww;
}
