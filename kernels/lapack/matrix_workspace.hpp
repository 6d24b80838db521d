#pragma once

#include "backends/launch/queue.hpp"
#include "kernels/operation/concepts.hpp"

namespace mgpu {

constexpr Offset aligned_pitch(Int rows) { return divide_up<Offset>(rows, 32) * 32; }

// Zeroed, and by columns that suit gemm's wide loads.
template <class T> struct MatrixWorkspace {
  Workspace<T> memory;
  Matrix<T> matrix;

  MatrixWorkspace(GivesWorkspace auto &then, Int rows, Int cols)
      : memory(then.template workspace<T>(aligned_pitch(rows) * cols)),
        matrix{memory.data(), rows, cols, 1, aligned_pitch(rows)} {}
};

template <class T> constexpr Matrix<Real<T>> real_parts_of(Matrix<T> a) {
  return {real_parts(a.column(0)).data, a.rows, a.cols, real_parts(a.column(0)).stride,
          real_parts(a.row(0)).stride};
}

} // namespace mgpu
