// Textures and samplers. They are only declared, so a kernel that uses one does not run on the CPU.

namespace metal {
enum class access { sample, read, write, read_write };
enum class component { x, y, z, w };
enum memory_coherence { memory_coherence_threadgroup, memory_coherence_device };
struct sampler {};
struct bias { explicit bias(float); };
struct level { explicit level(float); };
struct min_lod_clamp { explicit min_lod_clamp(float); };
struct gradient2d { gradient2d(float2, float2); };
struct gradient3d { gradient3d(float3, float3); };
struct gradientcube { gradientcube(float3, float3); };

// A method that the access does not allow is not there.
#define __IF(condition) template <access B = A, class = enable_if_t<(condition)>>
#define __SAMPLES __IF(B == access::sample)
#define __READS __IF(B != access::write)
#define __WRITES __IF(B == access::write || B == access::read_write)

// The parameters that only some kinds have, each with its comma.
#define __NONE()
#define __LAYER() , uint layer
#define __OFFSET_2() , int2 offset = int2(0)
#define __OFFSET_3() , int3 offset = int3(0)
#define __REFERENCE() , float reference
#define __COMPONENT() , component channel = component::x

#define __SAMPLE(Texel, name, Coords, LAYER, REFERENCE, Gradient, OFFSET) \
  __SAMPLES Texel name(sampler, Coords LAYER() REFERENCE() OFFSET()) const; \
  __SAMPLES Texel name(sampler, Coords LAYER() REFERENCE(), bias OFFSET()) const; \
  __SAMPLES Texel name(sampler, Coords LAYER() REFERENCE(), level OFFSET()) const; \
  __SAMPLES Texel name(sampler, Coords LAYER() REFERENCE(), Gradient OFFSET()) const; \
  __SAMPLES Texel name(sampler, Coords LAYER() REFERENCE(), min_lod_clamp OFFSET()) const;
#define __MIPPED(Coords) \
  __SAMPLES float calculate_clamped_lod(sampler, Coords) const; \
  __SAMPLES float calculate_unclamped_lod(sampler, Coords) const; \
  uint get_width(uint lod = 0) const; uint get_height(uint lod = 0) const; uint get_num_mip_levels() const;
#define __READ(Texel, N, LAYER, last) \
  __READS Texel read(uint##N LAYER(), last) const; __READS Texel read(ushort##N LAYER(), last) const;
#define __WRITE(N, LAYER) \
  __WRITES void write(Quad, uint##N LAYER(), uint lod = 0) const; __WRITES void write(Quad, ushort##N LAYER(), uint lod = 0) const; \
  __IF(B == access::read_write) void fence(); __ATOMICS(uint##N, LAYER)
#define __FACES(LAYER) \
  __READS Quad read(uint2, uint face LAYER(), uint lod = 0) const; \
  __WRITES void write(Quad, uint2, uint face LAYER(), uint lod = 0) const; __IF(B == access::read_write) void fence();
#define __UPDATES __IF(B == access::read_write && (__is_same(T, int) || __is_same(T, uint)))
#define __UPDATE(name, Position, LAYER) __UPDATES Quad atomic_##name(Position LAYER(), Quad) const;
#define __ATOMICS(Position, LAYER) \
  __UPDATES Quad atomic_load(Position LAYER()) const; __UPDATES void atomic_store(Position LAYER(), Quad) const; \
  __UPDATES bool atomic_compare_exchange_weak(Position LAYER(), thread Quad*, Quad) const; \
  __UPDATE(exchange, Position, LAYER) __UPDATE(fetch_add, Position, LAYER) __UPDATE(fetch_sub, Position, LAYER) \
  __UPDATE(fetch_min, Position, LAYER) __UPDATE(fetch_max, Position, LAYER) __UPDATE(fetch_and, Position, LAYER) \
  __UPDATE(fetch_or, Position, LAYER) __UPDATE(fetch_xor, Position, LAYER)
#define __LAYERS uint get_array_size() const;

#define __TEXTURE(name, usual, ...) \
  template <class T, access A = access::usual, memory_coherence = memory_coherence_threadgroup> struct name { \
    static_assert(__is_arithmetic(T) && sizeof(T) >= 2, "a channel is a number of 16 bits or more"); \
    typedef vec<T, 4> Quad; \
    __VA_ARGS__ \
  };
#define __DEPTH(name, usual, ...) \
  __TEXTURE(name, usual, static_assert(__is_same(T, float), "a depth is a float"); __VA_ARGS__)

#define __LINE(LAYER) \
  __SAMPLES Quad sample(sampler, float LAYER()) const; __READS Quad read(uint LAYER(), uint lod = 0) const; \
  __WRITES void write(Quad, uint LAYER(), uint lod = 0) const; __IF(B == access::read_write) void fence(); \
  uint get_width(uint lod = 0) const; uint get_num_mip_levels() const; __ATOMICS(uint, LAYER)
#define __COLORED(Coords, LAYER, Gradient, OFFSET) \
  __MIPPED(Coords) __SAMPLE(Quad, sample, Coords, LAYER, __NONE, Gradient, OFFSET) \
  __SAMPLES Quad gather(sampler, Coords LAYER() OFFSET() __COMPONENT()) const;
#define __COMPARED(Coords, LAYER, Gradient, OFFSET) \
  __MIPPED(Coords) __SAMPLE(T, sample, Coords, LAYER, __NONE, Gradient, OFFSET) \
  __SAMPLE(T, sample_compare, Coords, LAYER, __REFERENCE, Gradient, OFFSET) \
  __SAMPLES Quad gather(sampler, Coords LAYER() OFFSET()) const; \
  __SAMPLES Quad gather_compare(sampler, Coords LAYER() __REFERENCE() OFFSET()) const;
#define __MULTISAMPLED(Texel, LAYER) \
  __READ(Texel, 2, LAYER, uint sample) uint get_width() const; uint get_height() const; uint get_num_samples() const;

__TEXTURE(texture1d, sample, __LINE(__NONE))
__TEXTURE(texture1d_array, sample, __LINE(__LAYER) __LAYERS)
__TEXTURE(texture2d, sample, __COLORED(float2, __NONE, gradient2d, __OFFSET_2) __READ(Quad, 2, __NONE, uint lod = 0) __WRITE(2, __NONE))
__TEXTURE(texture2d_array, sample,
  __COLORED(float2, __LAYER, gradient2d, __OFFSET_2) __READ(Quad, 2, __LAYER, uint lod = 0) __WRITE(2, __LAYER) __LAYERS)
__TEXTURE(texture3d, sample,
  __MIPPED(float3) __SAMPLE(Quad, sample, float3, __NONE, __NONE, gradient3d, __OFFSET_3)
  __READ(Quad, 3, __NONE, uint lod = 0) __WRITE(3, __NONE) uint get_depth(uint lod = 0) const;)
__TEXTURE(texturecube, sample, __COLORED(float3, __NONE, gradientcube, __NONE) __FACES(__NONE))
__TEXTURE(texturecube_array, sample, __COLORED(float3, __LAYER, gradientcube, __NONE) __FACES(__LAYER) __LAYERS)
__TEXTURE(texture2d_ms, read, __MULTISAMPLED(Quad, __NONE))
__TEXTURE(texture2d_ms_array, read, __MULTISAMPLED(Quad, __LAYER) __LAYERS)
__TEXTURE(texture_buffer, read,
  __READS Quad read(uint) const; __WRITES void write(Quad, uint) const; __IF(B == access::read_write) void fence();
  uint get_width() const; __ATOMICS(uint, __NONE))
__DEPTH(depth2d, sample, __COMPARED(float2, __NONE, gradient2d, __OFFSET_2) __READ(T, 2, __NONE, uint lod = 0))
__DEPTH(depth2d_array, sample, __COMPARED(float2, __LAYER, gradient2d, __OFFSET_2) __READ(T, 2, __LAYER, uint lod = 0) __LAYERS)
__DEPTH(depthcube, sample, __COMPARED(float3, __NONE, gradientcube, __NONE))
__DEPTH(depthcube_array, sample, __COMPARED(float3, __LAYER, gradientcube, __NONE) __LAYERS)
__DEPTH(depth2d_ms, read, __MULTISAMPLED(T, __NONE))
__DEPTH(depth2d_ms_array, read, __MULTISAMPLED(T, __LAYER) __LAYERS)
}
