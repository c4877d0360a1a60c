// c = scale * a * b for square matrices, a tile at a time.
#define TILE 4

kernel __attribute__((reqd_work_group_size(TILE, TILE, 1)))
void matrix_product(global const float *a, global const float *b, global float *c, int size, float scale) {
  local float a_tile[TILE][TILE], b_tile[TILE][TILE];
  int x = get_local_id(0), y = get_local_id(1), column = get_global_id(0), row = get_global_id(1);
  float sum = 0.0f;
  for (int start = 0; start < size; start += TILE) {
    a_tile[y][x] = a[row * size + start + x];
    b_tile[y][x] = b[(start + y) * size + column];
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int k = 0; k < TILE; k++)
      sum += a_tile[y][k] * b_tile[k][x];
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  c[row * size + column] = scale * sum;
}
