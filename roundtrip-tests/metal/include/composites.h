// Arrays and matrices. An element is in the address space of the whole.

namespace metal {
#ifdef __OPENCL_CPP_VERSION__
#define __ELEMENTS_IN(SPACE, E) SPACE E& operator[](size_t) SPACE&; const SPACE E& operator[](size_t) const SPACE&;
// A temporary is in no address space, so it fits all of those equally well and needs an operator of its own.
#define __ELEMENTS(E, items) \
  E operator[](size_t) &&; \
  __ELEMENTS_IN(__global, E) __ELEMENTS_IN(__local, E) __ELEMENTS_IN(__private, E) __ELEMENTS_IN(__generic, E)
#else
#define __ELEMENTS(E, items) \
  E& operator[](size_t i) { return items[i]; } \
  const E& operator[](size_t i) const { return items[i]; }
#endif

template <class T, size_t N> struct array {
  __ELEMENTS(T, __elements)
  constexpr size_t size() const { return N; }
  T __elements[N];
};

template <class T, int C, int R> struct matrix {
  typedef vec<T, R> __column;
  __column __columns[C];
  __ELEMENTS(__column, __columns)

  matrix() = default;
  explicit matrix(T diagonal) {
    for (int c = 0; c < C; c++) for (int r = 0; r < R; r++) __columns[c][r] = c == r ? diagonal : T(0);
  }
  template <class U> explicit matrix(matrix<U, C, R> other) {
    for (int c = 0; c < C; c++) __columns[c] = __column(other.__columns[c]);
  }
  template <class... Columns, enable_if_t<sizeof...(Columns) == C && ((__filled<T, Columns>::lanes == R) && ...), int> = 0>
  matrix(Columns... columns) {
    int next = 0;
    ((__columns[next++] = columns), ...);
  }
  template <class... Scalars, enable_if_t<sizeof...(Scalars) == C * R && (__is_arithmetic(Scalars) && ...), int> = 0>
  matrix(Scalars... scalars) {
    int next = 0;
    ((__columns[next / R][next % R] = scalars, next++), ...);
  }

#define __COLUMNWISE(M, count, expression) \
  M result; for (int c = 0; c < count; c++) result.__columns[c] = expression; return result;
  friend matrix operator+(matrix a, matrix b) { __COLUMNWISE(matrix, C, a.__columns[c] + b.__columns[c]) }
  friend matrix operator-(matrix a, matrix b) { __COLUMNWISE(matrix, C, a.__columns[c] - b.__columns[c]) }
  friend matrix operator*(matrix a, T b) { __COLUMNWISE(matrix, C, a.__columns[c] * b) }
  friend matrix operator*(T a, matrix b) { return b * a; }
  // The library is free to fuse its products, and this does.
  friend __column operator*(matrix a, vec<T, C> b) {
    __column sum = a.__columns[0] * b[0];
    for (int c = 1; c < C; c++) sum = fma(a.__columns[c], __column(b[c]), sum);
    return sum;
  }
  friend vec<T, C> operator*(__column a, matrix b) { return transpose(b) * a; }
  template <int K> friend matrix<T, K, R> operator*(matrix a, matrix<T, K, C> b) {
    typedef matrix<T, K, R> Product;
    __COLUMNWISE(Product, K, a * b.__columns[c])
  }
};

template <class T, int C, int R> matrix<T, R, C> transpose(matrix<T, C, R> m) {
  matrix<T, R, C> result;
  for (int c = 0; c < C; c++) for (int r = 0; r < R; r++) result.__columns[r][c] = m.__columns[c][r];
  return result;
}

template <class T, int N> T determinant(matrix<T, N, N> m) {
  if constexpr (N == 2) {
    return m.__columns[0].x * m.__columns[1].y - m.__columns[1].x * m.__columns[0].y;
  } else {
    T sum = 0;
    for (int skipped = 0; skipped < N; skipped++) {
      matrix<T, N - 1, N - 1> minor;
      for (int c = 0; c < N - 1; c++) for (int r = 1; r < N; r++) minor.__columns[c][r - 1] = m.__columns[c + (c >= skipped)][r];
      sum += T(skipped % 2 ? -1 : 1) * m.__columns[skipped].x * determinant(minor);
    }
    return sum;
  }
}

#define __NAME_MATRIX(T, R, C) typedef matrix<T, C, R> T##C##x##R; static_assert(sizeof(T##C##x##R) == C * sizeof(T##R));
__FLOATS(__VECTORS, __NAME_MATRIX, 2) __FLOATS(__VECTORS, __NAME_MATRIX, 3) __FLOATS(__VECTORS, __NAME_MATRIX, 4)
}
