#pragma once

#include "kernels/sparse/pattern/pattern.hpp"

namespace mgpu {

// Writes op(a) in CSR form, with sorted rows. If `result` has no row pointers, it holds a's own
// arrays, which are sorted in place.
template <class T> struct Reorder {
  Transpose transpose;
  Pattern a;
  const T *values;
  NewCsr<T> result;

  constexpr bool is_in_place() const { return !result.starts.data; }
  constexpr bool transposes() const { return transpose != Transpose::none; }
  constexpr Int rows() const { return transposes() ? a.cols : a.rows; }
  constexpr Indices new_starts() const { return is_in_place() ? a.starts : Indices(result.starts); }
  constexpr T applied(T value) const {
    return select(transpose == Transpose::conjugate, conjugate(value), value);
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
