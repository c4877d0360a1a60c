// Triplanar layers chosen by an integer map, under a wireframe.
#version 450
layout(set = 1, binding = 0) uniform sampler2DArray layers;
layout(set = 1, binding = 1) uniform usampler2D layerIndices;
layout(location = 0) centroid in vec3 world;
layout(location = 1) in vec3 normal;
layout(location = 2) noperspective in vec3 barycentric;
layout(location = 0) out vec4 color;

vec3 triplanar(sampler2DArray source, float layer) {
    vec3 weights = normal * normal / dot(normal, normal);
    return mat3(texture(source, vec3(world.yz, layer)).rgb, texture(source, vec3(world.zx, layer)).rgb,
                texture(source, vec3(world.xy, layer)).rgb) * weights;
}

void main() {
    ivec2 cell = ivec2(fract(world.xy) * vec2(textureSize(layerIndices, 0) - 1));
    uvec2 pair = texelFetch(layerIndices, cell, 0).rg;
    vec3 ground = mix(triplanar(layers, pair.x), triplanar(layers, pair.y), step(0.5, mod(world.z * 4.0, 1.0)));
    vec3 edges = smoothstep(vec3(0.0), fwidth(barycentric) + 1e-4, barycentric);
    color = vec4(ground * min(edges.x, min(edges.y, edges.z)), 1.0);
}
