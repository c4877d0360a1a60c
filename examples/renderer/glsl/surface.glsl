// What the mesh, skinning and water stages pass on. Define SURFACE as `in` or `out`.
layout(location = 0) SURFACE Surface {
    vec3 position;
    vec3 normal;
    vec4 tangent;
    vec2 uv;
    flat uint material;
} surface;

mat3 tangentFrame(vec3 normal, vec4 tangent) {
    vec3 n = normalize(normal), t = normalize(tangent.xyz - n * dot(n, tangent.xyz));
    return mat3(t, cross(n, t) * sign(tangent.w), n);
}
