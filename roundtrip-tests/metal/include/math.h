// Functions on floats, and relational functions. Halves are worked out as floats.
//
// As by default with Apple's compiler, a function on `float` is the fast variant unless it is called as `precise::`.

namespace metal {
#define __AS_IN_C_1(name) __FLOATS(__FUNCTION_1, name, __builtin_##name##f(a))
#define __AS_IN_C_2(name) __FLOATS(__FUNCTION_2, name, __builtin_##name##f(a, b))
__AS_IN_C_1(fabs) __AS_IN_C_1(floor) __AS_IN_C_1(ceil) __AS_IN_C_1(trunc) __AS_IN_C_1(rint) __AS_IN_C_1(round)
__AS_IN_C_2(fmod) __AS_IN_C_2(fdim) __AS_IN_C_2(copysign)

// The fast variant is the formula that the specification gives for it, where it gives one.
#define __VARIANTS(N, name, exact, quick) \
  namespace precise { __FUNCTION_##N(float, name, exact) } \
  __FUNCTION_##N(half, name, exact) __FUNCTION_##N(float, name, quick) \
  namespace fast { using metal::name; }
#define __FAST_1(name, quick) __VARIANTS(1, name, __builtin_##name##f(a), quick)
#define __FAST_2(name, quick) __VARIANTS(2, name, __builtin_##name##f(a, b), quick)
#define __NEAR(name) __FAST_1(name, __builtin_##name##f(a))
__NEAR(sqrt) __NEAR(exp) __NEAR(exp2) __NEAR(log) __NEAR(log2) __NEAR(log10)
__NEAR(sin) __NEAR(cos) __NEAR(asin) __NEAR(acos) __NEAR(atan)
__FAST_1(tan, sin(a) * (1 / cos(a)))
__FAST_1(sinh, (exp(a) - exp(-a)) / 2)
__FAST_1(cosh, (exp(a) + exp(-a)) / 2)
__FAST_1(tanh, (exp(2 * a) - 1) / (exp(2 * a) + 1))
__FAST_1(asinh, log(a + sqrt(a * a + 1)))
__FAST_1(acosh, log(a + sqrt(a * a - 1)))
__FAST_1(atanh, log((1 + a) / (1 - a)) / 2)
__FAST_2(pow, exp2(b * log2(a)))
__FAST_2(atan2, atan(a / b) + (b > 0 ? 0 : a > 0 ? M_PI_F : -M_PI_F))
__VARIANTS(2, powr, __builtin_powf(a, b), pow(a, b))
__VARIANTS(1, exp10, __builtin_powf(10, a), pow(10.0f, a))
__VARIANTS(1, rsqrt, 1 / __builtin_sqrtf(a), 1 / sqrt(a))
// The fast variants of these need not skip a NaN.
__VARIANTS(2, fmin, a != a || b < a ? b : a, b < a ? b : a)
__VARIANTS(2, fmax, a != a || b > a ? b : a, b > a ? b : a)
__VARIANTS(2, min, fmin(a, b), fmin(a, b))
__VARIANTS(2, max, fmax(a, b), fmax(a, b))
__VARIANTS(3, clamp, fmin(fmax(a, b), c), fmin(fmax(a, b), c))
__VARIANTS(1, saturate, a > 1 ? 1.0f : a > 0 ? float(a) : 0.0f, clamp(a, 0.0f, 1.0f))

__FLOATS(__FUNCTION_1, abs, fabs(a))
__FLOATS(__FUNCTION_1, sign, a > 0 ? 1.0f : a < 0 ? -1.0f : a == 0 ? float(a) : 0.0f)
__FLOATS(__FUNCTION_3, mix, a + (b - a) * c)
__FLOATS(__FUNCTION_2, step, b < a ? 0 : 1)
inline float __hermite(float t) { return t * t * (3 - 2 * t); }
__FLOATS(__FUNCTION_3, smoothstep, __hermite(saturate((c - a) / (b - a))))
__FUNCTION_3(float, fma, __builtin_fmaf(a, b, c))
__FUNCTION_3(half, fma, half(__builtin_fma(a, b, c)))
// The result stays below 1, even where the difference rounds up to it.
__FUNCTION_1(float, fract, a - floor(a) == 1 ? 0x1.fffffep-1f : a - floor(a))
__FUNCTION_1(half, fract, half(a - floor(a)) == 1 ? half(0x1.ffcp-1f) : half(a - floor(a)))

#define __LIFT_TEST(T, K, name) inline bool##K name(T##K a) __DEFINED(enum { N = K }; __LANEWISE(bool##K, name(a[i])))
#define __TEST(T, name) inline bool name(T a) __DEFINED(return __builtin_##name(float(a));) __VECTORS(T, __LIFT_TEST, name)
__FLOATS(__TEST, isnan) __FLOATS(__TEST, isinf) __FLOATS(__TEST, isfinite) __FLOATS(__TEST, signbit)

#define __SCALED_VECTOR(T, K, ...) \
  inline T##K ldexp(T##K a, int##K b) __DEFINED(enum { N = K }; __LANEWISE(T##K, ldexp(a[i], b[i]))) \
  inline T##K frexp(T##K a, thread int##K& b) __DEFINED(enum { N = K }; __LANEWISE(T##K, frexp(a[i], b[i]))) \
  inline T##K modf(T##K a, thread T##K& b) __DEFINED(enum { N = K }; __LANEWISE(T##K, modf(a[i], b[i])))
#define __SCALED(T, ...) \
  inline T ldexp(T a, int b) __DEFINED(return __builtin_ldexpf(a, b);) \
  inline T frexp(T a, thread int& b) __DEFINED(return __builtin_frexpf(a, &b);) \
  inline T modf(T a, thread T& b) __DEFINED(b = trunc(a); return copysign(isinf(a) ? T(0) : T(a - b), a);) \
  __VECTORS(T, __SCALED_VECTOR)
__FLOATS(__SCALED)

#define __SELECT_VECTOR(T, K, ...) \
  inline T##K select(T##K a, T##K b, bool##K c) __DEFINED(enum { N = K }; __LANEWISE(T##K, c[i] ? b[i] : a[i]))
#define __SELECT(T, ...) inline T select(T a, T b, bool c) __DEFINED(return c ? b : a;) __VECTORS(T, __SELECT_VECTOR)
__NUMBERS(__SELECT) __SELECT(bool)

inline bool all(bool a) __DEFINED(return a;)
inline bool any(bool a) __DEFINED(return a;)
#define __REDUCED(T, N, ...) \
  inline bool any(bool##N a) __DEFINED(for (int i = 0; i < N; i++) if (a[i]) return true; return false;) \
  inline bool all(bool##N a) __DEFINED(return !any(!a);)
__VECTORS(bool, __REDUCED)

// Metal has these for vectors only. A scalar fits every length equally well, so it is refused.
// The library is free to fuse its products, and `dot` does.
#define __GEOMETRY(T, N, ...) \
  inline T dot(T##N a, T##N b) __DEFINED(T sum = a.x * b.x; for (int i = 1; i < N; i++) sum = fma(a[i], b[i], sum); return sum;) \
  inline T length_squared(T##N a) __DEFINED(return dot(a, a);) \
  inline T length(T##N a) __DEFINED(return sqrt(dot(a, a));) \
  inline T distance(T##N a, T##N b) __DEFINED(return length(a - b);) \
  inline T distance_squared(T##N a, T##N b) __DEFINED(return length_squared(a - b);) \
  inline T##N normalize(T##N a) __DEFINED(return a / length(a);) \
  inline T##N faceforward(T##N n, T##N i, T##N r) __DEFINED(return dot(r, i) < 0 ? n : -n;) \
  inline T##N reflect(T##N i, T##N n) __DEFINED(return i - T(2) * dot(n, i) * n;) \
  inline T##N refract(T##N i, T##N n, T eta) __DEFINED( \
    T cosine = dot(n, i), k = T(1) - eta * eta * (T(1) - cosine * cosine); \
    return k < 0 ? T##N(0) : eta * i - (eta * cosine + sqrt(k)) * n;)
__FLOATS(__VECTORS, __GEOMETRY)
#define __CROSS(T, ...) inline T##3 cross(T##3 a, T##3 b) __DEFINED(return a.yzx * b.zxy - a.zxy * b.yzx;)
__FLOATS(__CROSS)

#define __NORMALIZED(name, N, Lanes, low, scale) \
  inline float##N unpack_##name##_to_float(uint a) \
    __DEFINED(return precise::fmax(float##N(as_type<Lanes>(a)) / float(scale), float##N(low));) \
  inline uint pack_float_to_##name(float##N a) \
    __DEFINED(return as_type<uint>(Lanes(rint(precise::clamp(a, float##N(low), float##N(1)) * float(scale))));)
__NORMALIZED(snorm4x8, 4, char4, -1, 127) __NORMALIZED(unorm4x8, 4, uchar4, 0, 255)
__NORMALIZED(snorm2x16, 2, short2, -1, 32767) __NORMALIZED(unorm2x16, 2, ushort2, 0, 65535)

#define __PRECISE_GEOMETRY(T, N, ...) \
  inline T length(T##N a) __DEFINED(return metal::length(a);) \
  inline T distance(T##N a, T##N b) __DEFINED(return metal::distance(a, b);) \
  inline T##N normalize(T##N a) __DEFINED(return metal::normalize(a);)
namespace precise { __VECTORS(float, __PRECISE_GEOMETRY) }
namespace fast { using metal::length, metal::distance, metal::normalize; }
}
