#pragma once

#include "frontends/arguments.hpp"
#include "kernels/lapack/getrs.hpp"

namespace mgpu {

template <class T> struct GetrsCall {
  Layout layout;
  Transpose trans;
  Int n, nrhs;
  const T *a;
  Int lda;
  const Int *ipiv;
  T *b;
  Int ldb;

  constexpr auto checks() const {
    return checks_of({{1, is_valid(layout)},
                      {2, is_valid(trans)},
                      {3, n >= 0},
                      {4, nrhs >= 0},
                      {6, holds_for_lapack(lda, layout, n, n)},
                      {9, holds_for_lapack(ldb, layout, n, nrhs)}});
  }

  constexpr Getrs<T> operation() const {
    return {trans, view(a, lda, layout, n, n), ipiv, view(b, ldb, layout, n, nrhs)};
  }

  constexpr Int order() const { return max(n, nrhs); }
  constexpr double work() const { return double(n) * n * nrhs; }

  template <class Visit> constexpr void for_each_array(Visit visit) const {
    if (n == 0 || nrhs == 0)
      return;
    visit("a", a);
    visit("ipiv", ipiv);
    visit("b", b);
  }
};

} // namespace mgpu
