// Functions on floats, and relational functions. Halves are worked out as floats.

namespace metal {
#define __AS_IN_C_1(name) __FLOATS(__FUNCTION_1, name, __builtin_##name##f(a))
#define __AS_IN_C_2(name) __FLOATS(__FUNCTION_2, name, __builtin_##name##f(a, b))
__AS_IN_C_1(fabs) __AS_IN_C_1(floor) __AS_IN_C_1(ceil) __AS_IN_C_1(trunc) __AS_IN_C_1(rint) __AS_IN_C_1(round)
__AS_IN_C_1(sqrt) __AS_IN_C_1(exp) __AS_IN_C_1(exp2) __AS_IN_C_1(log) __AS_IN_C_1(log2) __AS_IN_C_1(log10)
__AS_IN_C_1(sin) __AS_IN_C_1(cos) __AS_IN_C_1(tan) __AS_IN_C_1(asin) __AS_IN_C_1(acos) __AS_IN_C_1(atan)
__AS_IN_C_1(sinh) __AS_IN_C_1(cosh) __AS_IN_C_1(tanh) __AS_IN_C_1(asinh) __AS_IN_C_1(acosh) __AS_IN_C_1(atanh)
__AS_IN_C_2(pow) __AS_IN_C_2(atan2) __AS_IN_C_2(fmod) __AS_IN_C_2(fdim) __AS_IN_C_2(copysign)
__FLOATS(__FUNCTION_2, fmin, a != a || b < a ? b : a)
__FLOATS(__FUNCTION_2, fmax, a != a || b > a ? b : a)
__FLOATS(__FUNCTION_1, abs, fabs(a))
__FLOATS(__FUNCTION_2, min, fmin(a, b))
__FLOATS(__FUNCTION_2, max, fmax(a, b))
__FLOATS(__FUNCTION_2, powr, pow(a, b))
__FLOATS(__FUNCTION_1, exp10, __builtin_powf(10, a))
__FLOATS(__FUNCTION_1, rsqrt, 1 / __builtin_sqrtf(a))
__FLOATS(__FUNCTION_1, sign, a > 0 ? 1.0f : a < 0 ? -1.0f : a == 0 ? float(a) : 0.0f)
__FLOATS(__FUNCTION_3, clamp, fmin(fmax(a, b), c))
__FLOATS(__FUNCTION_1, saturate, clamp(float(a), 0.0f, 1.0f))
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
  inline T modf(T a, thread T& b) __DEFINED(b = trunc(a); return isinf(a) ? T(0) : T(a - b);) \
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
#define __GEOMETRY(T, N, ...) \
  inline T dot(T##N a, T##N b) __DEFINED(T sum = a.x * b.x; for (int i = 1; i < N; i++) sum += a[i] * b[i]; return sum;) \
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
    __DEFINED(return fmax(float##N(as_type<Lanes>(a)) / float(scale), float##N(low));) \
  inline uint pack_float_to_##name(float##N a) \
    __DEFINED(return as_type<uint>(Lanes(rint(clamp(a, float##N(low), float##N(1)) * float(scale))));)
__NORMALIZED(snorm4x8, 4, char4, -1, 127) __NORMALIZED(unorm4x8, 4, uchar4, 0, 255)
__NORMALIZED(snorm2x16, 2, short2, -1, 32767) __NORMALIZED(unorm2x16, 2, ushort2, 0, 65535)

#define __VARIANTS \
  using metal::sin, metal::cos, metal::tan, metal::asin, metal::acos, metal::atan, metal::atan2, metal::sinh, metal::cosh, \
    metal::tanh, metal::exp, metal::exp2, metal::log, metal::log2, metal::pow, metal::powr, metal::sqrt, metal::rsqrt, \
    metal::min, metal::max, metal::clamp, metal::saturate, metal::normalize, metal::length, metal::distance;
namespace fast { __VARIANTS }
namespace precise { __VARIANTS }
}
