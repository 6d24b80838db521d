// Factorisations of a band so narrow that a window of it fits shared memory, and gbtrs's
// eliminations. Only a whole GPU runs them.
#pragma once

#include "backends/launch/kernel_export.hpp"
#include "kernels/lapack/banded/band_lu.hpp"

namespace mgpu {
namespace banded_impl {

// Less what the block's collectives use.
constexpr int window_bytes(Gpu gpu) { return most_shared_bytes(gpu) - 2048; }

// Of a column in the window. It is odd, so that a row has no bank conflicts.
template <class T> constexpr Offset height_of(const Band<T> &a) {
  return (Offset(a.below) + a.above + 1) | 1;
}

} // namespace banded_impl

template <class T> struct NarrowGbtrf {
  Gbtrf<T> op;

  // Without the diagonals that lie outside the matrix.
  constexpr Band<T> band() const {
    return {op.a.matrix, min(op.a.below, op.a.rows()), min(op.a.above, op.a.cols())};
  }
  constexpr bool fits(Gpu gpu) const {
    return banded_impl::window_bytes(gpu) / Offset(sizeof(T)) / banded_impl::height_of(band()) >=
           Offset(band().above) + 8;
  }
};

// Of a lower band with fewer than `widest` subdiagonals.
template <class T> struct NarrowPbtrf {
  static constexpr Int widest = 40;
  Band<T> a;
  Int info_offset;
};

template <class T> struct NarrowElimination {
  static constexpr Int widest = (9 << 10) / sizeof(T); // a window then has four steps
  BandElimination<T> op;
};

} // namespace mgpu
