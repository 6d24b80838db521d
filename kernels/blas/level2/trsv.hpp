#pragma once

#include "kernels/operation/operation.hpp"

namespace mgpu {

// b = inverse(a) * b for a triangular a, by unblocked substitution.
template <class T> struct Trsv {
  Band<const T> a;
  Matrix<T> b;

  constexpr Offset breadth() const {
    return Offset(min(b.rows, max(a.below, a.above))) * b.cols / 8;
  }
  constexpr void arrays(auto visit) { visit(a.matrix.data, b.data); }
};

// LU's row swaps come before a solve, or in reverse after a transposed one.
enum class Pivoting : uint8_t { none, before, after };

// b = alpha * inverse(a) * b in one pass, for a triangle in full storage. Only a batch runs it, and
// alpha is not 0.
template <class T> struct ScaledTrsv {
  static constexpr int largest_order = 128;
  T alpha;
  Band<const T> a;
  Matrix<T> b;
  Pivoting pivoting = Pivoting::none; // only with a lower triangle before, or an upper one after
  const Int *pivots = reinterpret_cast<const Int *>(b.data); // any array, if they are not read

  // By rows, each lane keeps cache lines of its own, and a larger triangle's would not stay cached.
  constexpr Int block_order() const {
    return a.matrix.row_stride == 1 ? largest_order : largest_order / 2;
  }
  // Tiles multiply by matrix instructions, but waste most of their work on few rows or columns.
  constexpr bool is_faster_by_tiles() const {
    const Int least_columns = sizeof(T) == 16 ? 12 : sizeof(T) == 8 ? 32 : 64;
    const Int share = b.rows <= 128 ? 1 : b.rows <= 192 || sizeof(T) == 16 ? 2 : 4;
    return b.rows > (sizeof(Real<T>) == 8 ? 48 : 64) && b.cols >= least_columns / share;
  }

  constexpr void arrays(auto visit) { visit(a.matrix.data, b.data, pivots); }
};

} // namespace mgpu
