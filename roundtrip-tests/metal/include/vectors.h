// Vectors. A scalar becomes one implicitly, but one vector becomes another only by a constructor.

namespace metal {
template <class T, int N> struct vec;
template <class T, int N> struct packed_vec;

// A swizzle is a property, so that it gives a true vector.
#define __SWIZZLE(N, name, ...) \
  vec<T, N> __get_##name() const { return __pick<N>({__VA_ARGS__}); } \
  void __put_##name(vec<T, N> value) { __place<N>({__VA_ARGS__}, value); } \
  __declspec(property(get = __get_##name, put = __put_##name)) vec<T, N> name;
#define __LANE_x 0
#define __LANE_y 1
#define __LANE_z 2
#define __LANE_w 3
#define __SWIZZLE_4(d, a, b, c) __SWIZZLE(4, a##b##c##d, __LANE_##a, __LANE_##b, __LANE_##c, __LANE_##d)
#define __SWIZZLE_3(c, N, a, b) \
  __SWIZZLE(3, a##b##c, __LANE_##a, __LANE_##b, __LANE_##c) __FOURTH_##N(__SWIZZLE_4, a, b, c)
#define __SWIZZLE_2(b, N, a) __SWIZZLE(2, a##b, __LANE_##a, __LANE_##b) __THIRD_##N(__SWIZZLE_3, N, a, b)
#define __SWIZZLE_1(a, N) __SECOND_##N(__SWIZZLE_2, N, a)
// A macro cannot call itself, so each position has its own list of lanes.
#define __SECOND_2(F, ...) F(x, __VA_ARGS__) F(y, __VA_ARGS__)
#define __SECOND_3(F, ...) __SECOND_2(F, __VA_ARGS__) F(z, __VA_ARGS__)
#define __SECOND_4(F, ...) __SECOND_3(F, __VA_ARGS__) F(w, __VA_ARGS__)
#define __THIRD_2(F, ...) F(x, __VA_ARGS__) F(y, __VA_ARGS__)
#define __THIRD_3(F, ...) __THIRD_2(F, __VA_ARGS__) F(z, __VA_ARGS__)
#define __THIRD_4(F, ...) __THIRD_3(F, __VA_ARGS__) F(w, __VA_ARGS__)
#define __FOURTH_2(F, ...) F(x, __VA_ARGS__) F(y, __VA_ARGS__)
#define __FOURTH_3(F, ...) __FOURTH_2(F, __VA_ARGS__) F(z, __VA_ARGS__)
#define __FOURTH_4(F, ...) __FOURTH_3(F, __VA_ARGS__) F(w, __VA_ARGS__)

#define __INDEXED(N) \
  T& operator[](size_t i) { if (i >= N) __builtin_trap(); return reinterpret_cast<T*>(this)[i]; } \
  const T& operator[](size_t i) const { if (i >= N) __builtin_trap(); return reinterpret_cast<const T*>(this)[i]; }
#define __SWIZZLED(N) \
  __INDEXED(N) \
  template <int K> vec<T, K> __pick(const int (&lanes)[K]) const { \
    vec<T, K> picked; \
    for (int i = 0; i < K; i++) picked[i] = (*this)[lanes[i]]; \
    return picked; \
  } \
  template <int K> void __place(const int (&lanes)[K], vec<T, K> value) { \
    for (int i = 0; i < K; i++) (*this)[lanes[i]] = value[i]; \
  } \
  __SWIZZLE_1(x, N) __SWIZZLE_1(y, N)
#define __COLOR(name, lane) __declspec(property(get = __get_##lane, put = __put_##lane)) T name; \
  T __get_##lane() const { return lane; } void __put_##lane(T value) { lane = value; }
#define __COLORS(N, name, lanes) __declspec(property(get = __get_##lanes, put = __put_##lanes)) vec<T, N> name;

template <class T, int N> struct __lanes;
template <class T> struct __lanes<T, 2> {
  T x, y;
  __SWIZZLED(2) __COLOR(r, x) __COLOR(g, y) __COLORS(2, rg, xy)
};
template <class T> struct __lanes<T, 3> {
  T x, y, z;
  __SWIZZLED(3) __SWIZZLE_1(z, 3) __COLOR(r, x) __COLOR(g, y) __COLOR(b, z) __COLORS(2, rg, xy) __COLORS(3, rgb, xyz)
};
template <class T> struct __lanes<T, 4> {
  T x, y, z, w;
  __SWIZZLED(4) __SWIZZLE_1(z, 4) __SWIZZLE_1(w, 4) __COLOR(r, x) __COLOR(g, y) __COLOR(b, z) __COLOR(a, w)
  __COLORS(2, rg, xy) __COLORS(3, rgb, xyz) __COLORS(4, rgba, xyzw) __COLORS(4, bgra, zyxw)
};

// How many lanes a constructor's argument fills. A vector of another scalar spoils the count.
template <class T, class Part> struct __filled { enum { lanes = __is_arithmetic(Part) ? 1 : 99 }; };
template <class T, int N> struct __filled<T, vec<T, N>> { enum { lanes = N }; };
template <class T, int N> struct __filled<T, packed_vec<T, N>> { enum { lanes = N }; };

// A vector's lanes are not promoted to `int`, so unsigned ones must not overflow it here.
template <class T> struct __worked { typedef T type; };
template <> struct __worked<ushort> { typedef uint type; };

#define __LANEWISE(R, expression) R result; for (int i = 0; i < N; i++) result[i] = expression; return result;
#define __OPERATOR(op) \
  friend vec operator op(vec a, vec b) { __LANEWISE(vec, typename __worked<T>::type(a[i]) op b[i]) } \
  vec& operator op##=(vec b) { return *this = *this op b; }
#define __COMPARISON(op) friend vec<bool, N> operator op(vec a, vec b) { typedef vec<bool, N> B; __LANEWISE(B, a[i] op b[i]) }

// An operator that the scalar lacks, such as `%` on floats, fails where it is used.
template <class T, int N> struct alignas(sizeof(T) * (N == 3 ? 4 : N)) vec : __lanes<T, N> {
  vec() = default;
  vec(T all) { for (int i = 0; i < N; i++) (*this)[i] = all; }
  vec(packed_vec<T, N> packed) { __fill(0, packed); }
  template <class U> explicit vec(vec<U, N> other) { for (int i = 0; i < N; i++) (*this)[i] = T(other[i]); }
  // Two parts are spelled out so that clang drops this unread when it converts one value, as it does for each overload.
  template <class A, class B, class... Parts,
            class = enable_if_t<((__filled<T, A>::lanes + __filled<T, B>::lanes) + ... + __filled<T, Parts>::lanes) == N>>
  vec(A a, B b, Parts... parts) {
    int next = __fill(__fill(0, a), b);
    ((next = __fill(next, parts)), ...);
  }

  __OPERATOR(+) __OPERATOR(-) __OPERATOR(*) __OPERATOR(/) __OPERATOR(%) __OPERATOR(&) __OPERATOR(|) __OPERATOR(^)
  __OPERATOR(<<) __OPERATOR(>>)
  template <class U> friend vec operator<<(vec a, vec<U, N> b) { __LANEWISE(vec, a[i] << b[i]) }
  template <class U> friend vec operator>>(vec a, vec<U, N> b) { __LANEWISE(vec, a[i] >> b[i]) }
  __COMPARISON(==) __COMPARISON(!=) __COMPARISON(<) __COMPARISON(<=) __COMPARISON(>) __COMPARISON(>=)
  __COMPARISON(&&) __COMPARISON(||)
  friend vec operator-(vec a) { __LANEWISE(vec, -a[i]) }
  friend vec operator~(vec a) { __LANEWISE(vec, ~a[i]) }
  friend vec<bool, N> operator!(vec a) { return a == vec(T(0)); }

 private:
  template <class Part> int __fill(int next, Part part) {
    if constexpr (__is_arithmetic(Part)) (*this)[next++] = T(part);
    else for (int i = 0; i < __filled<T, Part>::lanes; i++) (*this)[next++] = part[i];
    return next;
  }
};

template <class T, int N> struct packed_vec : __lanes<T, N> {
  packed_vec() = default;
  packed_vec(vec<T, N> whole) { for (int i = 0; i < N; i++) (*this)[i] = whole[i]; }
  explicit packed_vec(T all) : packed_vec(vec<T, N>(all)) {}
  template <class... Parts, class = enable_if_t<(sizeof...(Parts) > 1)>>
  packed_vec(Parts... parts) : packed_vec(vec<T, N>(parts...)) {}
};
}

// Naming the size instantiates each class here, once, in the precompiled header.
#define __NAME_VECTOR(T, N, ...) typedef metal::vec<T, N> T##N; static_assert(sizeof(T##N) == sizeof(T) * (N == 3 ? 4 : N));
#define __NAME_PACKED(T, N, ...) typedef metal::packed_vec<T, N> packed_##T##N; static_assert(sizeof(packed_##T##N) == sizeof(T) * N);
__VECTORS(bool, __NAME_VECTOR)
__NUMBERS(__VECTORS, __NAME_VECTOR)
__NUMBERS(__VECTORS, __NAME_PACKED)

// The vector overloads of a function on scalars.
#define __LIFT_1(T, K, name) inline T##K name(T##K a) __DEFINED(enum { N = K }; __LANEWISE(T##K, name(a[i])))
#define __LIFT_2(T, K, name) inline T##K name(T##K a, T##K b) __DEFINED(enum { N = K }; __LANEWISE(T##K, name(a[i], b[i])))
#define __LIFT_3(T, K, name) \
  inline T##K name(T##K a, T##K b, T##K c) __DEFINED(enum { N = K }; __LANEWISE(T##K, name(a[i], b[i], c[i])))
// A function of `a`, `b` and `c`, for a scalar type and its vectors.
#define __FUNCTION_1(T, name, ...) inline T name(T a) __DEFINED(return __VA_ARGS__;) __VECTORS(T, __LIFT_1, name)
#define __FUNCTION_2(T, name, ...) inline T name(T a, T b) __DEFINED(return __VA_ARGS__;) __VECTORS(T, __LIFT_2, name)
#define __FUNCTION_3(T, name, ...) inline T name(T a, T b, T c) __DEFINED(return __VA_ARGS__;) __VECTORS(T, __LIFT_3, name)
