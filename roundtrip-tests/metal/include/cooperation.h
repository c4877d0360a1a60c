// Atomics, barriers and the functions of fragments.

extern "C" void __metal_barrier();

namespace metal {
enum memory_order { memory_order_relaxed, memory_order_seq_cst };
enum thread_scope { thread_scope_thread, thread_scope_simdgroup, thread_scope_threadgroup, thread_scope_device };
enum class mem_flags { mem_none = 0, mem_device = 1, mem_threadgroup = 2, mem_texture = 4 };
constexpr mem_flags operator|(mem_flags a, mem_flags b) { return mem_flags(int(a) | int(b)); }

inline void threadgroup_barrier(mem_flags) __DEFINED(__metal_barrier();)
inline void atomic_thread_fence(mem_flags, memory_order, thread_scope = thread_scope_device)
  __DEFINED(__atomic_thread_fence(__ATOMIC_SEQ_CST);)

template <class T> struct atomic {
  atomic() = default;
  atomic(const atomic&) = delete;
  atomic& operator=(const atomic&) = delete;
  T __value;
};
typedef atomic<int> atomic_int;
typedef atomic<uint> atomic_uint;
typedef atomic<ulong> atomic_ulong;
typedef atomic<float> atomic_float;

#define __FETCH(T, SPACE, name) \
  inline T atomic_fetch_##name##_explicit(volatile SPACE atomic<T>* a, T b, memory_order) \
    __DEFINED(return __atomic_fetch_##name(&a->__value, b, __ATOMIC_RELAXED);)
#define __ATOMIC(T, SPACE) \
  inline T atomic_load_explicit(const volatile SPACE atomic<T>* a, memory_order) __DEFINED(return a->__value;) \
  inline void atomic_store_explicit(volatile SPACE atomic<T>* a, T b, memory_order) __DEFINED(a->__value = b;) \
  inline T atomic_exchange_explicit(volatile SPACE atomic<T>* a, T b, memory_order) \
    __DEFINED(T old; __atomic_exchange(&a->__value, &b, &old, __ATOMIC_RELAXED); return old;) \
  inline bool atomic_compare_exchange_weak_explicit(volatile SPACE atomic<T>* a, thread T* b, T c, memory_order, memory_order) \
    __DEFINED(return __atomic_compare_exchange(&a->__value, b, &c, true, __ATOMIC_RELAXED, __ATOMIC_RELAXED);) \
  __FETCH(T, SPACE, add) __FETCH(T, SPACE, sub)
#define __ATOMIC_INTEGER(T, SPACE) \
  __ATOMIC(T, SPACE) __FETCH(T, SPACE, min) __FETCH(T, SPACE, max) __FETCH(T, SPACE, and) __FETCH(T, SPACE, or) \
  __FETCH(T, SPACE, xor)
#define __ATOMIC_WIDE(SPACE, name) \
  inline void atomic_##name##_explicit(volatile SPACE atomic_ulong* a, ulong b, memory_order) \
    __DEFINED(__atomic_fetch_##name(&a->__value, b, __ATOMIC_RELAXED);)
#define __DEVICE_ATOMICS(SPACE) \
  __ATOMIC_INTEGER(int, SPACE) __ATOMIC_INTEGER(uint, SPACE) __ATOMIC(float, SPACE) \
  __ATOMIC_WIDE(SPACE, min) __ATOMIC_WIDE(SPACE, max)
__DEVICE_ATOMICS(device)
#ifdef __OPENCL_CPP_VERSION__
__ATOMIC_INTEGER(int, threadgroup) __ATOMIC_INTEGER(uint, threadgroup)
namespace __swapped { __DEVICE_ATOMICS(__generic) }
#endif

#define __DERIVATIVE_VECTOR(T, N, name) T##N name(T##N);
#define __DERIVATIVE(T, name) T name(T); __VECTORS(T, __DERIVATIVE_VECTOR, name)
__FLOATS(__DERIVATIVE, dfdx) __FLOATS(__DERIVATIVE, dfdy) __FLOATS(__DERIVATIVE, fwidth)
namespace interpolation { struct perspective; struct no_perspective; }
template <class T, class Mode> struct interpolant {
  T interpolate_at_center() const;
  T interpolate_at_centroid() const;
  T interpolate_at_sample(uint) const;
  T interpolate_at_offset(float2) const;
};
void discard_fragment();
bool simd_is_helper_thread();
uint get_num_samples();
float2 get_sample_position(uint);
}
