// A batch of complex solves with few columns. A Segment keeps some columns of b in its lanes, and
// reads the triangle as it goes, so that it needs neither shared memory nor registers for a row.
#pragma once

#include "kernels/blas/triangular/small_solve.hpp"
#include "kernels/groups/segment.hpp"
#include "kernels/numerics/divisor.hpp"
#include "kernels/operation/batch_launch.hpp"

namespace mgpu {
namespace triangular_impl {

// For lower triangles.
template <class T> struct StreamedTriangleKernel : BatchKernel<StreamedSolve<T>> {
  static constexpr int lanes = Segment::widest, rows = StreamedSolve<T>::largest_order / lanes,
                       columns = 4;

  template <Gpu> __device__ void run() const {
    if constexpr (is_complex<T>)
      solve();
  }

private:
  __device__ void solve() const {
    const Segment segment(lanes);
    const StreamedSolve<T> op = this->slice.of(this->model, this->problem());
    const auto n = int(op.b.rows);
    const Int first = this->rank() / lanes * columns;
    const int cols = int(min<Int>(columns, op.b.cols - first));
    const int own_rows = this->slice.has(this->problem()) ? n : 0;
    T x[rows][columns] = {};
    const auto for_each_own = [&](auto visit) MGPU_EARLY_INLINE {
#pragma unroll
      for (int r = 0; r < rows; ++r)
#pragma unroll
        for (int j = 0; j < columns; ++j)
          if (r * lanes + segment.rank() < own_rows && j < cols)
            visit(x[r][j], op.b(r * lanes + segment.rank(), first + j));
    };
    for_each_own([](T &own, T &stored) { own = by_parts(stored); });
    if (op.alpha != T(1))
      for_each_own([&](T &own, T &) { own = op.alpha * own; });
#pragma unroll
    for (int r = 0; r < rows; ++r)
      if (r * lanes < n)
        substitute(segment, op.a, own_rows, r, x);
    for_each_own([](T &own, T &stored) { stored = by_parts(own); });
  }

  // Finds the unknowns of the lanes' r-th rows, and takes them from the later ones.
  MGPU_EARLY_INLINE __device__ static void substitute(const Segment &segment, Band<const T> a,
                                                      int own_rows, int r, T (&x)[rows][columns]) {
    constexpr int ahead = 32 / sizeof(T);
    const int diagonal = r * lanes + segment.rank();
    const auto divisor =
        Divisor<T>::of(diagonal < own_rows && !a.unit ? a.matrix.value(diagonal, diagonal) : T(1));
    const auto divided = [&](T sum) { return a.unit ? by_parts(sum) : divisor(sum); };
    const int end = min(int(a.rows()) - 1, (r + 1) * lanes);
#pragma nounroll
    for (int start = r * lanes; start < end; start += ahead) {
      const auto for_each_below = [&](int step, auto visit) MGPU_EARLY_INLINE {
#pragma unroll
        for (int later = 0; later < rows; ++later)
          if (const int i = later * lanes + segment.rank();
              later >= r && start + step < i && i < own_rows)
            visit(later, i);
      };
      T elements[ahead][rows] = {};
#pragma unroll
      for (int step = 0; step < ahead; ++step)
        for_each_below(step, [&](int later, int i) {
          elements[step][later] = by_parts(a.matrix(i, start + step));
        });
#pragma unroll
      for (int step = 0; step < ahead; ++step) {
        T unknowns[columns];
#pragma unroll
        for (int j = 0; j < columns; ++j)
          unknowns[j] = segment.broadcast(divided(by_parts(x[r][j])), start + step - r * lanes);
        for_each_below(step, [&](int later, int /*i*/) {
          const T element = -a.matrix.as_read(elements[step][later]);
#pragma unroll
          for (int j = 0; j < columns; ++j)
            x[later][j] = multiply_add(element, unknowns[j], by_parts(x[later][j]));
        });
      }
    }
#pragma unroll
    for (T &own : x[r])
      own = divided(by_parts(own));
  }
};

} // namespace triangular_impl

template <class T> void plan(Queue &queue, const StreamedSolveBatch<T> &batch, Int *infos) {
  using Kernel = triangular_impl::StreamedTriangleKernel<T>;
  const StreamedSolve<T> &op = batch.model;
  // With its rows and columns reversed, an upper triangle is a lower one.
  const StreamedSolve<T> reversed{op.alpha, op.a.with(op.a.matrix.reversed()), op.b.upside_down()};
  launch_batch<Kernel>(queue, op.a.is_lower() ? batch : batch.with(reversed), infos,
                       divide_up<Offset>(op.b.cols, Kernel::columns) * Kernel::lanes);
}

MGPU_KERNEL(streamed, triangular_impl::StreamedTriangleKernel<Scalar>)

} // namespace mgpu
