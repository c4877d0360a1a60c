// Instances into one cascade of a shadow map. The model matrix is a vertex input.
#version 450
layout(set = 0, binding = 0) uniform Cascades { mat4 lightMatrices[4]; };
layout(push_constant) uniform Pass { uint cascade; float bias; };
layout(location = 0) in vec3 position;
layout(location = 1) in vec2 inUv;
layout(location = 2) in mat4 model;
layout(location = 0) out vec2 uv;

void main() {
    uv = inUv;
    gl_Position = lightMatrices[cascade % 4u] * model * vec4(position, 1.0);
    // Casters before the near plane are flattened onto it.
    gl_Position.z = max(gl_Position.z + 0.01 * bias, 0.0);
}
