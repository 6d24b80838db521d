#pragma once

#include "kernels/sparse/solve/schedule.hpp"

namespace mgpu {

// ILU(0), or IC(0) in the lower triangle, in place. Each row's columns must rise, and include its
// diagonal. If not, the values stay, and the info is the first row without a diagonal, or else
// a.rows plus the first whose columns do not rise. Otherwise it is the first row with a bad pivot.
template <class T> struct IncompleteFactors {
  bool is_cholesky;
  Pattern a;
  T *values;
  const Int *plan = nullptr; // for the lower triangle. Only a whole GPU uses it.

  constexpr Offset breadth() const { return 1; }
};

} // namespace mgpu
