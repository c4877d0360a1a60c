#version 320 es
// mediump, image operands, a switch that falls through, and early exits.
precision mediump float;

struct Light { vec3 direction; float power; };

layout(set = 0, binding = 0) uniform Scene { Light sun; int mode; } scene;
layout(set = 0, binding = 1) uniform mediump texture2D albedo;
layout(set = 0, binding = 2) uniform mediump sampler filtering;
layout(set = 0, binding = 3) uniform highp sampler2DShadow shadows;

layout(location = 0) in vec2 uv;
layout(location = 1) centroid in highp vec3 normal;
layout(location = 0) out vec4 color;

float lit(Light light, out bool faces_away) {
    float cosine = dot(normalize(normal), light.direction);
    faces_away = cosine < 0.0;
    if (faces_away) return -0.0;
    return cosine * light.power * texture(shadows, vec3(uv, gl_FragCoord.z));
}

void main() {
    color = textureGrad(sampler2D(albedo, filtering), uv, dFdx(uv), dFdy(uv));
    if (color.a < 0.1) discard;
    bool faces_away = false;
    switch (scene.mode) {
    case -1:
    case 0:
        color.rgb *= lit(scene.sun, faces_away);
    case 1:
        if (faces_away && fwidth(uv.x) > 0.5) break;
        color += textureGather(sampler2D(albedo, filtering), uv, 2);
        break;
    default:
        color = color.bgra;
    }
}
