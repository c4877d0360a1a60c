// Keywords, scalar types, and the macros that the other headers are written in.

#ifdef __OPENCL_CPP_VERSION__
#pragma OPENCL EXTENSION cl_khr_fp16 : enable
// No struct can be copied out of OpenCL's own `__constant`, so the generic space stands in for it. Anything
// converts to that, and `check` closes the gap by reading the program again with these two swapped.
#define device __global
#define constant const __generic
#define threadgroup __local
#define thread __private
#define __PROGRAM_CONSTANT const __global
// Names that OpenCL has built in.
#define global __name_global
#define local __name_local
#define generic __name_generic
#define pipe __name_pipe
#define read_only __name_read_only
#define write_only __name_write_only
#define read_write __name_read_write
#define atomic_int __name_atomic_int
#define atomic_uint __name_atomic_uint
#define atomic_ulong __name_atomic_ulong
#define atomic_float __name_atomic_float
#define __DEFINED(...) ;
#define is_function_constant_defined(name) (sizeof(name) == 0)
#else
#define device
#define constant const
#define threadgroup
#define thread
#define __PROGRAM_CONSTANT const
#define __DEFINED(...) { __VA_ARGS__ }
#define is_function_constant_defined(name) __is_set_##name
typedef _Float16 half;
constexpr half operator""h(long double value) { return float(value); }
#endif

#define kernel
#define vertex
#define fragment
#define coherent(scope)

typedef unsigned char uchar, uint8_t;
typedef unsigned short ushort, uint16_t;
typedef unsigned int uint, uint32_t;
typedef unsigned long ulong, uint64_t, size_t, uintptr_t;
typedef signed char int8_t;
typedef short int16_t;
typedef int int32_t;
typedef long int64_t, ptrdiff_t, intptr_t;

#define INFINITY __builtin_inff()
#define NAN __builtin_nanf("")
#define MAXFLOAT 0x1.fffffep127f
#define FLT_MAX MAXFLOAT
#define FLT_MIN 0x1p-126f
#define FLT_EPSILON 0x1p-23f
#define M_PI_F 0x1.921fb6p1f
// Apple's headers also have the constants of C, and keep some names for types that they lack.
#define M_PI M_PI_F
#define M_PI_2 (M_PI_F / 2)
#define M_PI_4 (M_PI_F / 4)
#define M_SQRT1_2 0x1.6a09e6p-1f
typedef struct __reserved llong, ullong, quad;

// Each calls `F(scalar type, ...)` for the types of a kind.
#define __FLOATS(F, ...) F(half, __VA_ARGS__) F(float, __VA_ARGS__)
#define __SHORT_INTEGERS(F, ...) \
  F(char, __VA_ARGS__) F(uchar, __VA_ARGS__) F(short, __VA_ARGS__) F(ushort, __VA_ARGS__) \
  F(int, __VA_ARGS__) F(uint, __VA_ARGS__)
#define __INTEGERS(F, ...) __SHORT_INTEGERS(F, __VA_ARGS__) F(long, __VA_ARGS__) F(ulong, __VA_ARGS__)
#define __NUMBERS(F, ...) __FLOATS(F, __VA_ARGS__) __INTEGERS(F, __VA_ARGS__)
// Each calls `F(scalar type, lanes, ...)`.
#define __VECTORS(T, F, ...) F(T, 2, __VA_ARGS__) F(T, 3, __VA_ARGS__) F(T, 4, __VA_ARGS__)

namespace metal {
template <bool, class T = void> struct enable_if {};
template <class T> struct enable_if<true, T> { typedef T type; };
template <bool B, class T = void> using enable_if_t = typename enable_if<B, T>::type;

template <class To, class From> To as_type(From value) {
  static_assert(sizeof(To) == sizeof(From), "as_type must keep the size");
  return __builtin_bit_cast(To, value);
}
}
using metal::as_type;
