#pragma once

#include "frontends/arguments.hpp"
#include "kernels/lapack/getrf.hpp"

namespace mgpu {

template <class T> struct GetrfCall {
  Layout layout;
  Int m, n;
  T *a;
  Int lda;
  Int *ipiv;

  constexpr auto checks() const {
    return checks_of({{1, is_valid(layout)},
                      {2, m >= 0},
                      {3, n >= 0},
                      {5, holds_for_lapack(lda, layout, m, n)}});
  }

  constexpr Getrf<T> operation() const { return {view(a, lda, layout, m, n), ipiv}; }

  constexpr Int order() const { return max(m, n); }
  constexpr double work() const { return double(m) * n * min(m, n) / 3; }

  template <class Visit> constexpr void for_each_array(Visit visit) const {
    if (m == 0 || n == 0)
      return;
    visit("a", a);
    visit("ipiv", ipiv);
  }
};

} // namespace mgpu
