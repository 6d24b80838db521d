// Between CSR and dense matrices.
#pragma once

#include "kernels/sparse/pattern/prefix_sum.hpp"

namespace mgpu {

// Repeated entries add up.
template <class T> struct ToDense {
  Pattern a;
  const T *values;
  Matrix<T> result;

  constexpr Offset breadth() const { return a.rows; }
};

// Writes the elements that are not zero, by the row pointers in `result`. If it only counts, it
// writes the lengths of the rows instead, as PrefixSum takes them.
template <class T> struct KeepNonzeros {
  Matrix<const T> a;
  NewCsr<T> result;
  bool only_counts;
};

template <class T> struct CountNonzeros {
  Matrix<const T> a;
  NewIndices starts, entries;

  template <class Then> __device__ void steps(Then &then) const {
    then(KeepNonzeros<T>{a, {nullptr, starts, {}}, true});
    then(PrefixSum{starts, a.rows, entries});
  }
};

} // namespace mgpu
