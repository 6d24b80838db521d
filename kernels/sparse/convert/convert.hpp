#pragma once

#include "kernels/sparse/pattern/pattern.hpp"

namespace mgpu {

// Writes op(a) in CSR form, with sorted rows and a's index base. If `starts` is null, it sorts a's
// own arrays in place.
template <class T> struct Reorder {
  Transpose transpose;
  Pattern a;
  const T *given_values;
  T *values;
  Int *starts, *columns;

  constexpr bool transposes() const { return transpose != Transpose::none; }
  constexpr Int rows() const { return transposes() ? a.cols : a.rows; }
  constexpr T value(Offset at) const {
    return select(transpose == Transpose::conjugate, conjugate(given_values[at]), given_values[at]);
  }
};

// A bad index gives CheckPattern's info, and nothing is written.
template <class T> struct Convert {
  Reorder<T> reorder;

  template <class Then> __device__ void steps(Then &then) const {
    then(CheckPattern{.pattern = reorder.a, .may_skip_entries = false});
    then(reorder);
  }
};

} // namespace mgpu
