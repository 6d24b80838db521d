// Batched getri with the inverse in registers. Each of its rows solves x U = e and then y L = x, as
// in LAPACK, and needs no other row.
#pragma once

#include "kernels/groups/segment.hpp"
#include "kernels/lapack/inverse/inverse.hpp"
#include "kernels/numerics/divisor.hpp"
#include "kernels/operation/batch_launch.hpp"

namespace mgpu::inverse_impl {

// Where the interchanges take column j of inverse(U) inverse(L).
template <class Pivot> __device__ int column_after_swaps(int j, int order, Pivot pivot) {
  for (int k = order - 1; k >= 0; --k)
    j = j == k ? pivot(k) : j == pivot(k) ? k : j;
  return j;
}

// Each lane of a Segment has the factors of its problem, and forms one row.
template <class T> struct SegmentInverseKernel : BatchKernel<Getri<T>> {
  static constexpr int order = sizeof(T) == 16 ? 4 : 6;

  template <Gpu> __device__ void run() const {
    const Segment segment(int(this->threads_each));
    const bool has_problem = this->slice.has(this->problem());
    const Getri<T> op = this->slice.of(this->model, this->problem());
    const int n = int(op.lu.rows), i = segment.rank();
    const bool has_row = has_problem && i < n;
    T lu[order][order];
#pragma unroll
    for (int j = 0; j < order; ++j)
#pragma unroll
      for (int k = 0; k < order; ++k)
        lu[k][j] = has_row && k != j && k < n && j < n ? by_parts(op.lu(k, j)) : T(0);
    const T diagonal = has_row ? by_parts(op.lu(i, i)) : T(1);
    const int column =
        column_after_swaps(i, has_row ? n : 0, [&](int k) { return int(op.pivots[k]) - 1; });
    const auto divisor = Divisor<T>::of(diagonal);
    const int regular =
        segment.reduce(diagonal == T(0) ? i : n, [](int a, int b) { return min(a, b); });
    if (has_row && i == regular)
      this->slice.report(this->problem(), i + 1);

    T x[order] = {};
#pragma unroll
    for (int j = 0; j < order; ++j) {
      if (j >= n) // with a break, the loop would not unroll
        continue;
      T sum = T(i == j ? 1 : 0);
#pragma unroll
      for (int k = 0; k < j; ++k)
        sum = multiply_add(-x[k], lu[k][j], sum);
      const Divisor<T> theirs{segment.broadcast(divisor.scale, j),
                              segment.broadcast(by_parts(divisor.reciprocal), j)};
      x[j] = select(i <= j, theirs(sum), T(0));
    }
    segment.sync();
#pragma unroll
    for (int j = order - 1; j >= 0; --j) {
      if (j >= n)
        continue;
#pragma unroll
      for (int k = j + 1; k < order; ++k)
        x[j] = multiply_add(-x[k], lu[k][j], x[j]);
      if (const int place = segment.broadcast(column, j); has_row && regular == n)
        op.lu(i, place) = by_parts(x[j]);
    }
  }
};

// A block has one problem, whose U has no zero on its diagonal. Its threads form a square of
// `side`, and each has one element of every tile of that order. The factors pass through shared
// memory, a row of tiles at a time.
template <class T, int Tiles> struct BlockInverseKernel : BatchKernel<Getri<T>, 256> {
  static constexpr int side = 16, order = side * Tiles;
  struct Shared {
    T panel[side][order + 1];
    Divisor<T> divisors[side];
    int pivots[order], columns[order];
  };
  static constexpr BlockShape shape(Gpu) {
    constexpr bool fits_64_registers = Tiles * Tiles * sizeof(T) / 4 <= 36;
    return {side * side, sizeof(Shared), false, fits_64_registers ? 4 : 1};
  }

  template <Gpu> __device__ void run() const {
    if (!this->slice.has(target::block_index()))
      return;
    const Getri<T> op = this->slice.of(this->model, target::block_index());
    const Segment segment(side);
    const int n = int(op.lu.rows), thread = target::block_rank();
    const int row = thread / side, col = segment.rank();
    if (thread < n)
      shared().pivots[thread] = int(op.pivots[thread]) - 1;
    T x[Tiles][Tiles];
#pragma unroll
    for (int a = 0; a < Tiles; ++a)
#pragma unroll
      for (int b = 0; b < Tiles; ++b)
        x[a][b] = T(a == b && row == col ? 1 : 0);

#pragma unroll
    for (int t = 0; t < Tiles; ++t) {
      const int steps = load_panel(op.lu, t * side, true);
#pragma nounroll
      for (int k = 0; k < steps; ++k)
#pragma unroll
        for (int a = 0; a <= t; ++a) {
          const T unknown = shared().divisors[k](segment.broadcast(by_parts(x[a][t]), k));
#pragma unroll
          for (int b = t; b < Tiles; ++b)
            x[a][b] = multiply_add(-unknown, by_parts(shared().panel[k][b * side + col]), x[a][b]);
          x[a][t] = select(col == k, unknown, x[a][t]);
        }
    }
    if (thread < n)
      shared().columns[thread] =
          column_after_swaps(thread, n, [](int k) { return shared().pivots[k]; });
#pragma unroll
    for (int t = Tiles - 1; t >= 0; --t) {
      const int steps = load_panel(op.lu, t * side, false);
#pragma nounroll
      for (int k = steps - 1; k >= 0; --k)
#pragma unroll
        for (int a = 0; a < Tiles; ++a) {
          const T unknown = segment.broadcast(by_parts(x[a][t]), k);
#pragma unroll
          for (int b = 0; b <= t; ++b)
            x[a][b] = multiply_add(-unknown, by_parts(shared().panel[k][b * side + col]), x[a][b]);
        }
    }
#pragma unroll
    for (int b = 0; b < Tiles; ++b) {
      target::block_barrier();
#pragma unroll
      for (int a = 0; a < Tiles; ++a)
        shared().panel[col][a * side + row] = by_parts(x[a][b]);
      store_panel(op.lu, b * side);
    }
  }

private:
  __device__ static Shared &shared() {
    return *static_cast<Shared *>(target::block_memory<sizeof(Shared)>());
  }

  // The rows from `first` of U or of L, with zeros in place of the diagonal and the other factor.
  // Returns how many of them exist.
  __device__ static int load_panel(Matrix<T> lu, int first, bool is_upper) {
    if (first >= lu.rows)
      return 0;
    const int fast = target::block_rank() % side, slow = target::block_rank() / side;
    const int k = lu.row_stride == 1 ? fast : slow, i = first + k;
    target::block_barrier();
#pragma unroll
    for (int b = 0; b < Tiles; ++b) {
      const int j = b * side + (lu.row_stride == 1 ? slow : fast);
      const bool exists = i < lu.rows && j < lu.cols && (is_upper ? j > i : j < i);
      shared().panel[k][j] = exists ? by_parts(lu(i, j)) : T(0);
    }
    if (const int own = first + fast; is_upper && slow == 0 && own < lu.rows)
      shared().divisors[fast] = Divisor<T>::of(by_parts(lu(own, own)));
    target::block_barrier();
    return min(side, int(lu.rows) - first);
  }

  // The panel holds the columns from `first`.
  __device__ static void store_panel(Matrix<T> inverse, int first) {
    const int k = target::block_rank() / side;
    target::block_barrier();
    for (int i = target::block_rank() % side; i < inverse.rows && first + k < inverse.cols;
         i += side)
      inverse(i, shared().columns[first + k]) = by_parts(shared().panel[k][i]);
  }
};

// The widest that fits a thread's registers.
template <class T> constexpr int most_tiles = sizeof(T) == 16 ? 6 : 8;

} // namespace mgpu::inverse_impl
