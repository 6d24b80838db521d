#pragma once

#include "kernels/operation/batch.hpp"

namespace mgpu {

enum class TileWork : uint8_t {
  solve,    // b = alpha * inverse(a) * b
  multiply, // b = alpha * a * b
  factor    // Cholesky: b is transpose(L), a is conjugate(L), and both start as the matrix
};

// Work with a triangle in full storage, in one launch. Only a whole GPU runs it. alpha is not 0.
template <class T> struct TriangleTiles {
  TileWork work;
  T alpha;
  Band<const T> a;
  Matrix<T> b;
  Int info_offset = 0;

  static constexpr int order_in_shared_memory = sizeof(T) == 4 ? 128 : sizeof(T) == 8 ? 96 : 64;

  // For the first columns of a lower triangle.
  static constexpr TriangleTiles cholesky(Matrix<T> columns, Int info_offset) {
    return {TileWork::factor, T(1),
            lower_triangle(columns.block(0, 0, columns.cols, columns.cols).conjugates()),
            columns.transposed(), info_offset};
  }

  constexpr void arrays(auto visit) { visit(a.matrix.data, b.data); }
};

template <class T> using TriangleTilesBatch = Batch<TriangleTiles<T>>;

} // namespace mgpu
