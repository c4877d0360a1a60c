// A horizontal Gaussian blur, through a tile in shared memory.
#version 450
layout(local_size_x = 8) in;

layout(constant_id = 0) const int RADIUS = 3;
layout(binding = 0, rgba32f) readonly uniform image2D source;
layout(binding = 1, rgba32f) writeonly uniform image2D target;
layout(push_constant) uniform Blur { float sigma; };
shared vec4 tile[8 + 2 * RADIUS];

void main() {
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    int lane = int(gl_LocalInvocationID.x), last = imageSize(source).x - 1;
    for (int i = lane; i < 8 + 2 * RADIUS; i += 8)
        tile[i] = imageLoad(source, ivec2(clamp(pixel.x - lane + i - RADIUS, 0, last), pixel.y));
    groupMemoryBarrier();
    barrier();
    vec4 sum = vec4(0.0);
    float total = 0.0;
    for (int i = -RADIUS; i <= RADIUS; ++i) {
        float weight = exp(-float(i * i) / (8.0 * sigma * sigma));
        sum += weight * tile[lane + RADIUS + i];
        total += weight;
    }
    imageStore(target, pixel, sum / total);
}
