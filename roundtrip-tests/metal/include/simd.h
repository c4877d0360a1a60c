// SIMD-group and quad functions. What the specification leaves undefined is a trap, or else bits that are all set.

#ifndef __OPENCL_CPP_VERSION__
extern "C" uint __metal_lane();
extern "C" uint __metal_simd_width();
extern "C" ulong __metal_gather(int line, const void* operand, uint size, void* all_operands);
#endif

namespace metal {
// The place of the call tells host.cpp which threads have come to the same one.
#define __HERE int line = __builtin_LINE()

#ifndef __OPENCL_CPP_VERSION__
// An operand, as each active lane has it.
template <class T> struct __gathered {
  T lanes[64];
  ulong active;

  __gathered(T own, int line) {
    __builtin_memset(lanes, 0xff, sizeof(lanes));
    active = __metal_gather(line, &own, sizeof(T), lanes);
  }
  uint first() const { return __builtin_ctzl(active); }
  T at(uint lane) const { __require(lane < __metal_simd_width()); return lanes[lane]; }
  // Combines the active lanes below `end`.
  template <class F> T fold(uint end, T none, F combine) const {
    T result = first() < end ? lanes[first()] : none;
    for (uint lane = first() + 1; lane < end; lane++) if (active >> lane & 1) result = combine(result, lanes[lane]);
    return result;
  }
};

inline uint __same_in_all(ushort operand, int line) {
  __gathered<ushort> all(operand, line);
  __require(all.lanes[all.first()] == operand);
  return operand;
}

// A lane past either end of the group stands for the caller's own.
inline uint __or_own(uint lane) { return lane < __metal_simd_width() ? lane : __metal_lane(); }

inline ulong __votes(bool own, int line) {
  ulong bit = ulong(own) << __metal_lane();
  return __gathered<ulong>(bit, line).fold(64, 0, [](ulong a, ulong b) { return a | b; });
}
#endif

struct simd_vote {
  typedef ulong vote_t;
  explicit operator vote_t() const { return __lanes; }
  vote_t __lanes;
};
inline simd_vote simd_ballot(bool a, __HERE) __DEFINED(return {__votes(a, line) | ~__ones(__metal_simd_width())};)
inline bool simd_is_first(__HERE) __DEFINED(return __builtin_ctzl(__votes(true, line)) == __metal_lane();)
inline bool simd_all(bool a, __HERE) __DEFINED(return __votes(!a, line) == 0;)
inline bool simd_any(bool a, __HERE) __DEFINED(return __votes(a, line) != 0;)
inline void simdgroup_barrier(mem_flags, __HERE) __DEFINED(__votes(true, line);)

// These take numbers of at most 32 bits, and vectors of them. Integers wrap.
template <class T> struct __shared {
  enum { number = __is_arithmetic(T) && !__is_same(T, bool) && sizeof(T) <= 4, integer = number && __is_integral(T) };
  typedef T wide;
};
template <> struct __shared<int> : __shared<uint> {};
template <> struct __shared<ushort> : __shared<uint> {};
template <class T, int N> struct __shared<vec<T, N>> : __shared<T> { typedef vec<typename __shared<T>::wide, N> wide; };

#define __ACROSS(kind, name, end, none, combined) \
  template <class T> enable_if_t<__shared<T>::kind, T> name(T own, __HERE) __DEFINED( \
    typedef typename __shared<T>::wide W; \
    return __gathered<T>(own, line).fold(end, T(none), [](T a, T b) { return T(combined); });)
__ACROSS(number, simd_sum, 64, 0, W(a) + W(b))
__ACROSS(number, simd_product, 64, 1, W(a) * W(b))
__ACROSS(number, simd_min, 64, 0, min(a, b))
__ACROSS(number, simd_max, 64, 0, max(a, b))
__ACROSS(integer, simd_and, 64, 0, a & b)
__ACROSS(integer, simd_or, 64, 0, a | b)
__ACROSS(integer, simd_xor, 64, 0, a ^ b)
__ACROSS(number, simd_broadcast_first, 64, 0, a)
__ACROSS(number, simd_prefix_inclusive_sum, __metal_lane() + 1, 0, W(a) + W(b))
__ACROSS(number, simd_prefix_exclusive_sum, __metal_lane(), 0, W(a) + W(b))
__ACROSS(number, simd_prefix_inclusive_product, __metal_lane() + 1, 1, W(a) * W(b))
__ACROSS(number, simd_prefix_exclusive_product, __metal_lane(), 1, W(a) * W(b))

#define __FROM_LANE(name, lane) \
  template <class T> enable_if_t<__shared<T>::number, T> name(T a, ushort b, __HERE) __DEFINED( \
    uint own = __metal_lane(), source = lane; \
    return __gathered<T>(a, line).at(source);)
__FROM_LANE(simd_shuffle, b)
__FROM_LANE(simd_broadcast, __same_in_all(b, line))
__FROM_LANE(simd_shuffle_xor, __or_own(own ^ __same_in_all(b, line)))
__FROM_LANE(simd_shuffle_up, __or_own(own - __same_in_all(b, line)))
__FROM_LANE(simd_shuffle_down, __or_own(own + __same_in_all(b, line)))
__FROM_LANE(quad_shuffle, own / 4 * 4 + b)
__FROM_LANE(quad_broadcast, own / 4 * 4 + b)
__FROM_LANE(quad_shuffle_xor, own ^ b)
__FROM_LANE(quad_shuffle_up, own % 4 >= b ? own - b : own)
__FROM_LANE(quad_shuffle_down, own % 4 + b < 4 ? own + b : own)
}
