#pragma once

#include "frontends/arguments.hpp"
#include "kernels/lapack/gesv.hpp"

namespace mgpu {

template <class T> struct GesvCall {
  Layout layout;
  Int n, nrhs;
  T *a;
  Int lda;
  Int *ipiv;
  T *b;
  Int ldb;

  constexpr auto checks() const {
    return checks_of({{1, is_valid(layout)},
                      {2, n >= 0},
                      {3, nrhs >= 0},
                      {5, holds_for_lapack(lda, layout, n, n)},
                      {8, holds_for_lapack(ldb, layout, n, nrhs)}});
  }

  constexpr Gesv<T> operation() const {
    return {view(a, lda, layout, n, n), ipiv, view(b, ldb, layout, n, nrhs)};
  }

  constexpr Int order() const { return max(n, nrhs); }
  constexpr double work() const { return double(n) * n * (n / 3.0 + nrhs); }

  template <class Visit> constexpr void for_each_array(Visit visit) const {
    if (n == 0)
      return;
    visit("a", a);
    visit("ipiv", ipiv);
    if (nrhs > 0)
      visit("b", b);
  }
};

} // namespace mgpu
