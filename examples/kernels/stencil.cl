// The strength of the edges in an image, by Sobel's 3 x 3 stencil. The border repeats.
constant float SOBEL[3][3] = {{-1, 0, 1}, {-2, 0, 2}, {-1, 0, 1}};

kernel void stencil(global const float *image, global float *edges) {
  int width = get_global_size(0), height = get_global_size(1), x = get_global_id(0), y = get_global_id(1);
  float2 slope = 0.0f;
  for (int down = 0; down < 3; down++) {
    for (int across = 0; across < 3; across++) {
      float pixel = image[clamp(y + down - 1, 0, height - 1) * width + clamp(x + across - 1, 0, width - 1)];
      slope += pixel * (float2)(SOBEL[down][across], SOBEL[across][down]);
    }
  }
  edges[y * width + x] = sqrt(dot(slope, slope));
}
