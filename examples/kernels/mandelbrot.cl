// How many steps each point takes to leave the circle of radius 2.
#pragma OPENCL EXTENSION cl_khr_fp64 : enable

kernel void mandelbrot(global ushort *steps, int limit) {
  double2 point;
  for (uint axis = 0; axis < get_work_dim(); axis++)
    point[axis] = 3.0 * get_global_id(axis) / get_global_size(axis) - 2.0;
  double2 z = 0.0;
  ushort count = 0;
  do {
    z = (double2)(z.x * z.x - z.y * z.y, 2.0 * z.x * z.y) + point;
    if (z.x * z.x + z.y * z.y > 4.0)
      break;
  } while (++count < limit);
  steps[get_global_id(1) * get_global_size(0) + get_global_id(0)] = count;
}
