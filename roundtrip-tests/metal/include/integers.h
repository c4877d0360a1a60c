// Functions on integers. They trap on what the specification leaves undefined.

namespace metal {
#ifndef __OPENCL_CPP_VERSION__
template <class T> constexpr uint __width = 8 * sizeof(T);
inline ulong __ones(uint count) { return count == 64 ? ~0ul : (1ul << count) - 1; }
template <class T> ulong __bits(T a) { return ulong(a) & __ones(__width<T>); }
inline void __require(bool holds) { if (!holds) __builtin_trap(); }

template <class T> T __extract(T a, uint offset, uint count) {
  __require(ulong(offset) + count <= __width<T>);
  if (count == 0) return 0;
  ulong field = __bits(a) >> offset & __ones(count);
  return T(T(-1) < 0 && field >> (count - 1) ? field | ~__ones(count) : field);
}

template <class T> T __insert(T a, T b, uint offset, uint count) {
  __require(ulong(offset) + count <= __width<T>);
  return count == 0 ? a : T(__bits(a) & ~(__ones(count) << offset) | (__bits(b) & __ones(count)) << offset);
}

template <class T> T __high_half(T a, T b) { return T((unsigned __int128)a * (unsigned __int128)b >> __width<T>); }
#endif

__INTEGERS(__FUNCTION_1, abs, a < 0 ? -a : a)
__INTEGERS(__FUNCTION_2, min, b < a ? b : a)
__INTEGERS(__FUNCTION_2, max, b > a ? b : a)
__INTEGERS(__FUNCTION_3, clamp, (__require(b <= c), min(max(a, b), c)))
__INTEGERS(__FUNCTION_1, clz, a == 0 ? 8 * sizeof(a) : __builtin_clzl(__bits(a)) - (64 - 8 * sizeof(a)))
__INTEGERS(__FUNCTION_1, ctz, a == 0 ? 8 * sizeof(a) : __builtin_ctzl(__bits(a)))
__INTEGERS(__FUNCTION_1, popcount, __builtin_popcountl(__bits(a)))
__INTEGERS(__FUNCTION_1, reverse_bits, __builtin_bitreverse64(__bits(a)) >> (64 - 8 * sizeof(a)))
__INTEGERS(__FUNCTION_2, mulhi, __high_half(a, b))

#define __FIELD_VECTOR(T, K, ...) \
  inline T##K extract_bits(T##K a, uint offset, uint count) \
    __DEFINED(enum { N = K }; __LANEWISE(T##K, __extract(a[i], offset, count))) \
  inline T##K insert_bits(T##K a, T##K b, uint offset, uint count) \
    __DEFINED(enum { N = K }; __LANEWISE(T##K, __insert(a[i], b[i], offset, count)))
#define __FIELD(T, ...) \
  inline T extract_bits(T a, uint offset, uint count) __DEFINED(return __extract(a, offset, count);) \
  inline T insert_bits(T a, T b, uint offset, uint count) __DEFINED(return __insert(a, b, offset, count);) \
  __VECTORS(T, __FIELD_VECTOR)
__INTEGERS(__FIELD)
}
