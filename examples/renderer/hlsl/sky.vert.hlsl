// A box that follows the camera, on the far plane.
#include "camera.hlsli"

float4 main(float3 position : POSITION, out float3 direction : DIRECTION) : SV_Position {
    direction = position;
    return mul(projection, float4(mul(position, (float3x3)view), 1)).xyww;
}
