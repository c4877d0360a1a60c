// What a kernel gets from host.cpp when it runs on the CPU. It is no part of Metal.

extern "C" void* __metal_buffer(int slot);
// Four triples: the thread's place in its threadgroup, that group's place, and the sizes of both.
extern "C" const uint* __metal_place();

struct __Buffer {
  int slot;
  template <class T> operator T*() const { return static_cast<T*>(__metal_buffer(slot)); }
};

inline uint3 __triple(int which) { const uint* at = __metal_place() + 3 * which; return uint3(at[0], at[1], at[2]); }
inline uint3 __thread_position_in_threadgroup() { return __triple(0); }
inline uint3 __threadgroup_position_in_grid() { return __triple(1); }
inline uint3 __threads_per_threadgroup() { return __triple(2); }
inline uint3 __threadgroups_per_grid() { return __triple(3); }
inline uint3 __thread_position_in_grid() { return __triple(1) * __triple(2) + __triple(0); }
inline uint __thread_index_in_threadgroup() {
  uint3 at = __triple(0), size = __triple(2);
  return (at.z * size.y + at.y) * size.x + at.x;
}
inline uint __thread_index_in_simdgroup() { return __metal_lane(); }
inline uint __threads_per_simdgroup() { return __metal_simd_width(); }
inline uint __simdgroup_index_in_threadgroup() { return __thread_index_in_threadgroup() / __metal_simd_width(); }
inline uint __simdgroups_per_threadgroup() {
  return (__triple(2).x * __triple(2).y * __triple(2).z + __metal_simd_width() - 1) / __metal_simd_width();
}
