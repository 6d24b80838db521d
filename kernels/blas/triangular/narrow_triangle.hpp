#pragma once

#include "kernels/blas/triangular/triangle_tiles.hpp"
#include "kernels/groups/grid.hpp"
#include "kernels/numerics/divisor.hpp"

namespace mgpu::triangular_impl {

// Solves or multiplies with a triangle that would leave most of a tile empty. A thread has a column
// of b in its registers. The block's columns pass through shared memory, so that accesses coalesce.
template <class T, int Order> struct NarrowTriangleKernel {
  static constexpr int order = Order, threads = 128;
  TriangleTiles<T> op;

  struct Shared {
    T a[order][order], b[threads][order + 1];
    Divisor<T> divisors[order];
  };
  static constexpr BlockShape shape(Gpu) { return {threads, sizeof(Shared), false, 4}; }

  template <Gpu> __device__ void run() const {
    Shared &shared = *static_cast<Shared *>(target::block_memory<sizeof(Shared)>());
    const auto n = int(op.b.rows);
    const bool is_unit = op.a.unit, solves = op.work == TileWork::solve;
    T x[order] = {};
    for_each_element([&](int turn, int /*i*/, int /*j*/, T &place) { x[turn] = by_parts(place); });
    // With its rows and columns reversed, an upper triangle is a lower one.
    const Matrix<const T> a = op.a.is_lower() ? op.a.matrix : op.a.matrix.reversed();
    for (int i = target::block_rank() % order, k = target::block_rank() / order;
         i < n && k + (is_unit ? 1 : 0) <= i; k += threads / order) {
      shared.a[i][k] = a.value(i, k);
      if (i == k)
        shared.divisors[i] = Divisor<T>::of(a.value(i, i));
    }
    for_each_element([&](int turn, int i, int j, T &) { shared.b[j][i] = by_parts(x[turn]); });
    target::block_barrier();

    T *const column = shared.b[target::block_rank()];
#pragma unroll
    for (int i = 0; i < order; ++i) {
      if (i >= n) // with a break, the loop would not unroll
        continue;
      x[i] = by_parts(column[i]);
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
      column[i] = by_parts(sum);
    }
    target::block_barrier();
    for_each_element([&](int, int i, int j, T &place) { place = by_parts(shared.b[j][i]); });
  }

private:
  // Calls visit(turn, i, j, place) for the thread's share of the block's columns.
  template <class Visit> MGPU_EARLY_INLINE __device__ void for_each_element(Visit visit) const {
    const Int left = Int(target::block_index()) * threads;
    const Matrix<T> own = op.b.block(0, left, op.b.rows, op.b.cols - left);
    const Matrix<T> b = op.a.is_lower() ? own : own.upside_down();
    const int lanes = own.row_stride == 1 ? power_of_two_for(own.rows, order) : 1;
    const int down = lanes == 1 ? 1 : 0, across = lanes == 1 ? 0 : threads / lanes;
    int i = target::block_rank() % lanes, j = target::block_rank() / lanes;
    T *place = b.address(i, j);
#pragma unroll
    for (int turn = 0; turn < order; ++turn) {
      if (i < b.rows && j < min<Int>(b.cols, threads))
        visit(turn, i, j, *place);
      i += down, j += across, place += down * b.row_stride + across * b.col_stride;
    }
  }
};

// Complex doubles have tiles of this order, and so no use for it.
template <class T>
struct WiderTriangleKernel : NarrowTriangleKernel<T, sizeof(T) == 16 ? 1 : 32> {};

} // namespace mgpu::triangular_impl
