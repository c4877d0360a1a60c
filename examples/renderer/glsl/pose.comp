// Walks each joint up to the root, and writes its skinning and normal matrices.
#version 450
layout(local_size_x = 16) in;

struct Joint { vec4 rotation; vec3 translation; uint stepsToParent; mat4 bindPose; };
struct Skin { mat4x3 positions; mat3 normals; float volume; };
layout(binding = 0) readonly buffer Joints { Joint joints[]; };
layout(binding = 1, row_major) writeonly buffer Palette { Skin palette[]; };

mat4 localTransform(int joint) {
    vec4 q = normalize(joints[joint].rotation);
    mat3 skew = mat3(0.0, q.z, -q.y, -q.z, 0.0, q.x, q.y, -q.x, 0.0);
    mat4 transform = mat4(mat3(2.0 * q.w * q.w - 1.0) + 2.0 * (outerProduct(q.xyz, q.xyz) + q.w * skew));
    transform[3].xyz = joints[joint].translation;
    return transform;
}

void main() {
    int index = int(gl_GlobalInvocationID.x);
    mat4 skin = inverse(joints[index].bindPose);
    for (int joint = index; joint >= 0; joint -= int(joints[joint].stepsToParent)) skin = localTransform(joint) * skin;
    palette[index].positions = mat4x3(skin);
    palette[index].normals = transpose(inverse(mat3(skin)));
    palette[index].volume = determinant(skin);
}
