// The built-in functions that the tests' kernels call, for host.c. It is compiled without clang's declarations of them.
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#define BUILT_IN __attribute__((overloadable))
#define VECTOR(type, lanes) typedef type type##lanes __attribute__((ext_vector_type(lanes)));
#define VECTORS(type) VECTOR(type, 2) VECTOR(type, 3) VECTOR(type, 4) VECTOR(type, 8) VECTOR(type, 16)

typedef unsigned char uchar;
typedef unsigned short ushort;
typedef unsigned int uint;
typedef unsigned long ulong;
VECTORS(char) VECTORS(uchar) VECTORS(short) VECTORS(ushort) VECTORS(int) VECTORS(uint)
VECTORS(long) VECTORS(ulong) VECTORS(float) VECTORS(double)

long host_global_size(uint), host_local_size(uint), host_group_id(uint), host_local_id(uint);
long host_product(long x, long y, int is_signed, int shift);
void host_barrier(void);

BUILT_IN uint get_work_dim(void) { return host_global_size(1) == 1 ? 1 : 2; }
BUILT_IN ulong get_global_size(uint axis) { return host_global_size(axis); }
BUILT_IN ulong get_local_size(uint axis) { return host_local_size(axis); }
BUILT_IN ulong get_group_id(uint axis) { return host_group_id(axis); }
BUILT_IN ulong get_local_id(uint axis) { return host_local_id(axis); }
BUILT_IN ulong get_global_id(uint axis) { return host_group_id(axis) * host_local_size(axis) + host_local_id(axis); }
BUILT_IN void barrier(uint flags) { host_barrier(); }

// Work-items take turns, so these need no lock.
#define UPDATE(value) { __typeof__(+*p) old = *p; *p = value; return old; }
#define ATOMICS(type, space) \
  BUILT_IN type atomic_inc(volatile space type *p) UPDATE(old + 1) \
  BUILT_IN type atomic_add(volatile space type *p, type x) UPDATE(old + x) \
  BUILT_IN type atomic_max(volatile space type *p, type x) UPDATE(old > x ? old : x)
ATOMICS(int, global) ATOMICS(uint, global) ATOMICS(int, local) ATOMICS(uint, local)

#define INTEGER(type, bits) \
  BUILT_IN type min(type x, type y) { return x < y ? x : y; } \
  BUILT_IN type max(type x, type y) { return x > y ? x : y; } \
  BUILT_IN type clamp(type x, type low, type high) { return min(max(x, low), high); } \
  BUILT_IN bits abs(type x) { return x < 0 ? -(bits)x : x; } \
  BUILT_IN type add_sat(type x, type y) { return __builtin_elementwise_add_sat(x, y); } \
  BUILT_IN type sub_sat(type x, type y) { return __builtin_elementwise_sub_sat(x, y); } \
  BUILT_IN type mul_hi(type x, type y) { return host_product(x, y, (type)-1 < 0, 8 * sizeof x); } \
  BUILT_IN type popcount(type x) { return __builtin_popcountg((bits)x); } \
  BUILT_IN type clz(type x) { return __builtin_clzg((bits)x, (int)(8 * sizeof x)); } \
  BUILT_IN type ctz(type x) { return __builtin_ctzg((bits)x, (int)(8 * sizeof x)); } \
  BUILT_IN type rotate(type x, type by) { return (bits)x << (by & 8 * sizeof x - 1) | (bits)x >> (-by & 8 * sizeof x - 1); }
#define INTEGERS(type) INTEGER(type, u##type) INTEGER(u##type, u##type)
INTEGERS(char) INTEGERS(short) INTEGERS(int) INTEGERS(long)

#define FLOAT(type) \
  BUILT_IN type fabs(type x) { return __builtin_elementwise_abs(x); } \
  BUILT_IN type sqrt(type x) { return __builtin_elementwise_sqrt(x); } \
  BUILT_IN type fmin(type x, type y) { return __builtin_elementwise_minnum(x, y); } \
  BUILT_IN type fmax(type x, type y) { return __builtin_elementwise_maxnum(x, y); } \
  BUILT_IN type fma(type x, type y, type z) { return __builtin_elementwise_fma(x, y, z); }
FLOAT(float) FLOAT(float2) FLOAT(float3) FLOAT(float4) FLOAT(double) FLOAT(double2)

BUILT_IN float4 fmax(float4 x, float y) { return fmax(x, (float4)y); }
BUILT_IN float dot(float2 a, float2 b) { return a.x * b.x + a.y * b.y; }
BUILT_IN float dot(float3 a, float3 b) { return dot(a.xy, b.xy) + a.z * b.z; }
BUILT_IN int any(char4 x) { return (x.x | x.y | x.z | x.w) < 0; }

#define CONVERSION(from, to) BUILT_IN to convert_##to(from x) { return __builtin_convertvector(x, to); }
CONVERSION(uchar4, float4) CONVERSION(uint4, long4) CONVERSION(ulong4, int4) CONVERSION(uint2, long2) CONVERSION(ulong2, int2)
#define SHORTS(lanes) \
  CONVERSION(short##lanes, float##lanes) CONVERSION(ushort##lanes, long##lanes) \
  BUILT_IN short##lanes max(short##lanes x, short##lanes y) { return __builtin_elementwise_max(x, y); }
SHORTS(2) SHORTS(4) SHORTS(8) SHORTS(16)
BUILT_IN uchar4 convert_uchar4_sat_rte(float4 x) {
  return __builtin_convertvector(__builtin_elementwise_roundeven(fmin(fmax(x, 0.0f), (float4)255.0f)), uchar4);
}

#define TRANSFERS(type, lanes) \
  BUILT_IN type##lanes vload##lanes(ulong at, const global type *p) { \
    type##lanes x; \
    for (int i = 0; i < lanes; i++) x[i] = p[at * lanes + i]; \
    return x; \
  } \
  BUILT_IN void vstore##lanes(type##lanes x, ulong at, global type *p) { \
    for (int i = 0; i < lanes; i++) p[at * lanes + i] = x[i]; \
  }
TRANSFERS(char, 4) TRANSFERS(uchar, 4) TRANSFERS(float, 3)
