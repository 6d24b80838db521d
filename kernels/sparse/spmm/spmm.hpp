#pragma once

#include "kernels/sparse/pattern/pattern.hpp"

namespace mgpu {

// A CSR, COO or BSR matrix. Each entry of the pattern is a square block of order `block`.
template <class T> struct SparseMatrix {
  Pattern pattern;
  const T *values;
  Offset stride = 0; // in a batch: between the values for successive columns of x
  Int block = 1;
  bool blocks_by_rows = false;
};

// y = alpha * op(a) * x + beta * y. Where beta is 0, y is not read; where alpha is 0, a has no
// entries or y is empty, neither a nor x is.
template <class T> struct Spmm {
  Transpose transpose;
  T alpha;
  SparseMatrix<T> a;
  Matrix<const T> x;
  T beta;
  Matrix<T> y;

  constexpr bool has_product() const {
    return a.pattern.entries > 0 && alpha != T(0) && !y.empty();
  }
  // Whether each element of y is a dot product with one stored row. Otherwise the entries are
  // scattered with atomic adds.
  constexpr bool gathers() const {
    return transpose == Transpose::none && !a.pattern.is_coo && has_product();
  }
  // element = alpha * sum + beta * element
  __device__ void update(T *element, T sum) const {
    *element = load_scale_and_add(beta, element, alpha * sum);
  }
};

template <class T> constexpr Matrix<T> columns_apart(Vector<T> first, Int count, Offset stride) {
  return {first.data, first.size, count, 1, stride};
}

} // namespace mgpu
