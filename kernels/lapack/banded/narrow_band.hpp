// Factorisations of a band so narrow that a window of it fits shared memory, and gbtrs's
// eliminations. Only a whole GPU runs them.
#pragma once

#include "kernels/lapack/banded/band_lu.hpp"
#include "kernels/lapack/banded/window.hpp"

namespace mgpu {

template <class T> struct NarrowGbtrf {
  Gbtrf<T> op;

  static constexpr bool fits(const Band<T> &a, Gpu gpu) {
    return banded_impl::Window<T>::cols_that_fit(a, banded_impl::window_bytes(gpu)) >=
           Offset(a.above) + 8;
  }
};

// Of a lower band with fewer than `widest` subdiagonals.
template <class T> struct NarrowPbtrf {
  static constexpr Int widest = 40;
  Band<T> a;
  Int info_offset;
};

template <class T> struct NarrowElimination {
  static constexpr int shared_bytes = 48 << 10;
  BandElimination<T> op;

  // Of the factor at a time. Each comes with its pivot and its element of b.
  constexpr Int columns() const {
    return Int((shared_bytes / Offset(sizeof(T)) - op.lu.below) / (Offset(op.lu.below) + 4));
  }
};

} // namespace mgpu
