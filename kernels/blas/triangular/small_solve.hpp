#pragma once

#include "kernels/operation/batch.hpp"

namespace mgpu {

enum class Pivoting : uint8_t { none, before, after };

// One or two triangular solves with the same small array, and their row swaps: a whole trsm, potrs,
// getrs or getri in one pass. Only a batch runs it.
template <class T> struct SmallSolve {
  T alpha;
  Band<const T> first;
  Matrix<T> b;
  bool solves_twice = false;
  Band<const T> second = {};
  Pivoting pivoting = Pivoting::none;
  const Int *pivots = ArrayTag{0}.as<const Int>(); // any array of the batch, if they are not read
  // b counts as the identity, and may be the triangles' array. The info is the first zero on their
  // diagonal.
  bool inverts = false;

  // Of shared memory, at most.
  static constexpr Offset bytes_for(Matrix<T> b) {
    return (b.rows + 1) * (Offset(b.rows) + b.cols + 5) * Offset(sizeof(T));
  }

  // A thread takes a column of b. With few of them, a larger matrix is better split among lanes.
  static constexpr bool suits(Matrix<T> b) {
    return !b.empty() && b.rows <= 128 && bytes_for(b) <= 62 << 10 &&
           (b.rows <= (is_complex<T> ? 24 : 16) ||
            max<Offset>(1, (30 << 10) / bytes_for(b)) * b.cols >= 16);
  }

  constexpr void arrays(auto visit) { visit(first.matrix.data, b.data, pivots); }
};

template <class T> using SmallSolveBatch = Batch<SmallSolve<T>>;

// b = alpha * inverse(a) * b, for complex types and few columns. Only a batch runs it, and alpha is
// not 0.
template <class T> struct StreamedSolve {
  static constexpr int largest_order = 64;
  T alpha;
  Band<const T> a;
  Matrix<T> b;

  constexpr void arrays(auto visit) { visit(a.matrix.data, b.data); }
};

template <class T> using StreamedSolveBatch = Batch<StreamedSolve<T>>;

} // namespace mgpu
