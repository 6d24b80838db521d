#pragma once

#include "kernels/blas/level2/trsv.hpp"
#include "kernels/operation/batch.hpp"

namespace mgpu {

// Two triangular solves with the same small array, and their row swaps: a whole potrs, getrs or
// getri in one pass. Only a batch runs it.
template <class T> struct SmallSolve {
  Band<const T> first, second;
  Matrix<T> b;
  Pivoting pivoting = Pivoting::none;
  const Int *pivots = ArrayTag{0}.as<const Int>(); // any array of the batch, if they are not read
  // b counts as the identity, and may be the triangles' array. The info is the first zero on their
  // diagonal.
  bool inverts = false;

  // Of shared memory, at most.
  static constexpr Offset bytes_for(Matrix<T> b) {
    return (b.rows + 1) * (Offset(b.rows) + b.cols + 5) * Offset(sizeof(T));
  }

  // A thread takes a column of b. This many of a block's then have work, or 0 if b does not fit.
  constexpr Offset busy_threads() const {
    if (b.empty() || bytes_for(b) > 62 << 10)
      return 0;
    return max<Offset>(1, (30 << 10) / bytes_for(b)) * b.cols;
  }
  // Those of ScaledTrsv, whose shuffles cost least in single precision.
  constexpr bool beats_two_passes() const {
    return busy_threads() > 0 &&
           (sizeof(T) == 4 ? b.rows <= 6 : b.rows <= 12 || busy_threads() >= 48);
  }

  constexpr void arrays(auto visit) { visit(first.matrix.data, b.data, pivots); }
};

template <class T> using SmallSolveBatch = Batch<SmallSolve<T>>;

} // namespace mgpu
