#pragma once

#include "kernels/blas/triangular/triangle_tiles.hpp"
#include "kernels/groups/grid.hpp"
#include "kernels/numerics/divisor.hpp"

namespace mgpu::triangular_impl {

// Solves or multiplies with a triangle that would leave most of a tile empty. A thread has a column
// of b in its registers.
template <class T> struct NarrowTriangleKernel {
  static constexpr int order = 16, threads = 256;
  TriangleTiles<T> op;

  struct Shared {
    T a[order][order];
    Divisor<T> divisors[order];
  };
  static constexpr BlockShape shape(Gpu) { return {threads, sizeof(Shared), false, 2}; }

  template <Gpu> __device__ void run() const {
    Shared &shared = *static_cast<Shared *>(target::block_memory<sizeof(Shared)>());
    const auto n = int(op.b.rows);
    const bool is_unit = op.a.unit, solves = op.work == TileWork::solve;
    // With its rows and columns reversed, an upper triangle is a lower one.
    const Matrix<const T> a = op.a.is_lower() ? op.a.matrix : op.a.matrix.reversed();
    const Offset col = Offset(target::block_index()) * threads + target::block_rank();
    const Vector<T> column = op.b.column(min<Offset>(col, op.b.cols - 1));
    const Vector<T> b = op.a.is_lower() ? column : column.reversed();
    T x[order] = {};
#pragma unroll
    for (int i = 0; i < order; ++i)
      if (i < n && col < op.b.cols)
        x[i] = by_parts(b[i]);
    if (const int i = target::block_rank() % order, k = target::block_rank() / order;
        i < n && k + (is_unit ? 1 : 0) <= i) {
      shared.a[i][k] = a.value(i, k);
      if (i == k)
        shared.divisors[i] = Divisor<T>::of(a.value(i, i));
    }
    target::block_barrier();
    if (col >= op.b.cols)
      return;

#pragma unroll
    for (int i = 0; i < order; ++i) {
      if (i >= n) // with a break, the loop would not unroll
        continue;
      T sum = T(0);
#pragma unroll
      for (int k = 0; k < i; ++k)
        sum = multiply_add(by_parts(shared.a[i][k]), x[k], sum);
      if (solves) {
        sum = select(op.alpha == T(1), x[i], op.alpha * x[i]) - sum;
        x[i] = sum = is_unit ? by_parts(sum) : shared.divisors[i](sum);
      } else {
        sum = is_unit ? sum + x[i] : multiply_add(by_parts(shared.a[i][i]), x[i], sum);
        sum = select(op.alpha == T(1), sum, op.alpha * sum);
      }
      b[i] = by_parts(sum);
    }
  }
};

} // namespace mgpu::triangular_impl
