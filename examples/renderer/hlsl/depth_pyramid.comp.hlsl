// Two levels of a pyramid of farthest depths, for occlusion culling.
Texture2D<float> depths : register(t0);
RWTexture2D<float> levels[2] : register(u1);
SamplerState nearest : register(s2);
groupshared float farthest[4][4];

float greatest(float4 v) { return max(max(v.x, v.y), max(v.z, v.w)); }

[numthreads(4, 4, 1)]
void main(uint3 id : SV_DispatchThreadID, uint3 at : SV_GroupThreadID) {
    float2 size;
    depths.GetDimensions(size.x, size.y);
    farthest[at.y][at.x] = greatest(depths.Gather(nearest, (2 * id.xy + 1) / size));
    levels[0][id.xy] = farthest[at.y][at.x];
    GroupMemoryBarrierWithGroupSync();
    if (any(at.xy & 1)) return;
    float4 quad = float4(farthest[at.y][at.x], farthest[at.y][at.x + 1],
                         farthest[at.y + 1][at.x], farthest[at.y + 1][at.x + 1]);
    levels[1][id.xy / 2] = greatest(quad);
}
