layout(set = 0, binding = 0) uniform Camera {
    mat4 view;
    layout(row_major) mat4 projection;
    vec3 eye;
    float time;
} camera;
