float3x3 inverse(float3x3 m) {
    return transpose(float3x3(cross(m[1], m[2]), cross(m[2], m[0]), cross(m[0], m[1]))) / determinant(m);
}

float4x4 affineInverse(float4x4 m) {
    float3x3 turn = inverse((float3x3)m);
    float3 shift = -mul(turn, transpose(m)[3].xyz);
    return float4x4(float4(turn[0], shift.x), float4(turn[1], shift.y), float4(turn[2], shift.z), float4(0, 0, 0, 1));
}
