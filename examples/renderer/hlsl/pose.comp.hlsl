// Walks each joint up to the root, and writes its skinning and normal matrices.
#include "matrices.hlsli"

struct Joint { float4 rotation; float3 translation; uint stepsToParent; float4x4 bindPose; };
struct Skin { row_major float3x4 positions; float3x3 normals; float volume; };
StructuredBuffer<Joint> joints : register(t0);
RWStructuredBuffer<Skin> palette : register(u1);

float4x4 localTransform(Joint joint) {
    float4 q = normalize(joint.rotation);
    float3x3 skew = float3x3(0, -q.z, q.y, q.z, 0, -q.x, -q.y, q.x, 0);
    float3x3 turn = 2 * (float3x3(q.x * q.xyz, q.y * q.xyz, q.z * q.xyz) + q.w * skew);
    float4x4 transform;
    for (int row = 0; row < 3; ++row) {
        transform[row] = float4(turn[row], joint.translation[row]);
        transform[row][row] += 2 * q.w * q.w - 1;
    }
    transform[3] = float4(0, 0, 0, 1);
    return transform;
}

[numthreads(16, 1, 1)]
void main(uint3 id : SV_DispatchThreadID) {
    float4x4 skin = affineInverse(joints[id.x].bindPose);
    for (int joint = id.x; joint >= 0; joint -= joints[joint].stepsToParent)
        skin = mul(localTransform(joints[joint]), skin);
    palette[id.x].positions = (float3x4)skin;
    palette[id.x].normals = transpose(inverse((float3x3)skin));
    palette[id.x].volume = determinant(skin);
}
