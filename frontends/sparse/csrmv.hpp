#pragma once

#include "frontends/arguments.hpp"
#include "kernels/sparse/csrmv.hpp"

namespace mgpu {

template <class T> struct CsrmvCall {
  Transpose trans;
  Int m, n, nnz;
  T alpha;
  Int base;
  const T *values;
  const Int *row_ptr, *col_ind;
  const T *x;
  T beta;
  T *y;

  constexpr auto checks() const {
    return checks_of({{1, is_valid(trans)},
                      {2, m >= 0},
                      {3, n >= 0},
                      {4, nnz == 0 || (nnz > 0 && m > 0 && n > 0)},
                      {6, base == 0 || base == 1}});
  }

  constexpr Csrmv<T> operation() const {
    const Int entries = alpha == T(0) ? 0 : nnz;
    return {trans, alpha, {m, n, entries, base, values, row_ptr, col_ind}, x, beta, y};
  }

  constexpr Int order() const { return max(m, n); }
  constexpr double work() const { return operation().a.entries; }

  template <class Visit> constexpr void for_each_array(Visit visit) const {
    const Csrmv<T> op = operation();
    if (op.a.entries > 0) {
      visit("values", values);
      visit("row_ptr", row_ptr);
      visit("col_ind", col_ind);
      visit("x", x);
    }
    if (op.a.entries > 0 || (op.y_length() > 0 && beta != T(1)))
      visit("y", y);
  }
};

} // namespace mgpu
