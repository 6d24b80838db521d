#pragma once

#include "frontends/arguments.hpp"
#include "kernels/blas/gemm.hpp"

namespace mgpu {

template <class T> struct GemmCall {
  Layout layout;
  Transpose transa, transb;
  Int m, n, k;
  T alpha;
  const T *a;
  Int lda;
  const T *b;
  Int ldb;
  T beta;
  T *c;
  Int ldc;

  constexpr auto checks() const {
    return checks_of({{1, is_valid(layout)},
                      {2, is_valid(transa)},
                      {3, is_valid(transb)},
                      {4, m >= 0},
                      {5, n >= 0},
                      {6, k >= 0},
                      {9, holds(lda, layout, m, k, transa)},
                      {11, holds(ldb, layout, k, n, transb)},
                      {14, holds(ldc, layout, m, n)}});
  }

  // A zero k keeps even an infinite alpha out of the result.
  constexpr Gemm<T> operation() const {
    return {k == 0 ? T(0) : alpha, view(a, lda, layout, m, k, transa),
            view(b, ldb, layout, k, n, transb), beta, view(c, ldc, layout, m, n)};
  }

  constexpr Int order() const { return max(max(m, n), k); }
  constexpr double work() const { return double(m) * n * operation().depth(); }

  template <class Visit> constexpr void for_each_array(Visit visit) const {
    if (operation().changes_nothing())
      return;
    if (operation().depth() > 0) {
      visit("a", a);
      visit("b", b);
    }
    visit("c", c);
  }
};

} // namespace mgpu
