#pragma once

#include "kernels/blas/extensions/geam.hpp"

namespace mgpu {

// Replaces a by alpha * a or its transpose, with a new leading dimension. Memory that belongs to
// neither matrix is not touched. Where alpha is 0, a's values do not matter.
template <class T> struct Imatcopy {
  T alpha;
  Matrix<T> a; // by columns
  bool transposes;
  Int new_ld;

  // Element (i, j) of a moves to element (i, j) of this.
  constexpr Matrix<T> destination() const {
    return {a.data, a.rows, a.cols, transposes ? new_ld : 1, transposes ? 1 : new_ld};
  }
  constexpr T scaled(T x) const {
    return select(alpha == T(0), T(0), scaled_copy(alpha, a.as_read(x)));
  }
};

} // namespace mgpu
