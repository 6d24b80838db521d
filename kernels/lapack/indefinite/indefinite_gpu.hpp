// A whole GPU works on a copy by columns. For a solve, the copy of L gets the later interchanges,
// so that trsm can take it.
#pragma once

#include "kernels/auxiliary/laswp.hpp"
#include "kernels/blas/gemm/gemm_trapezoid.hpp"
#include "kernels/blas/triangular/trsm.hpp"
#include "kernels/lapack/indefinite/panel.hpp"
#include "kernels/lapack/matrix_workspace.hpp"
#include "kernels/operation/steps.hpp"

namespace mgpu {
namespace indefinite_impl {

// A thread for each row and its column of L.
template <class T> struct UnpackKernel : LooseGridKernel {
  LdlPivots<const Int> pivots;
  Matrix<T> l;
  Int *swaps, *widths; // as laswp takes them; of the block that starts in each row, or 0

  template <Gpu> __device__ void run() const {
    const Int j = LooseGrid().rank(), n = l.rows;
    if (j >= n)
      return;
    Int before = 0;
    while (before < j && pivots.is_in_pair(j - 1 - before))
      ++before;
    const auto width_at = [&](Int k) { return pivots.is_in_pair(k) && k + 1 < n ? 2 : 1; };
    const Int width = before % 2 == 1 ? 0 : width_at(j);
    widths[j] = width;
    swaps[j] = (width == 2 ? j : pivots.partner(j)) + 1;
    if (width == 2)
      l(j + 1, j) = T(0);
    for (Int k = j + max(width, 1); k < n; k += width_at(k))
      if (const Int last = k + width_at(k) - 1, partner = pivots.partner(last); partner != last)
        swap(l(last, j), l(partner, j));
  }
};

template <class T> struct BlockDiagonalKernel : LooseGridKernel {
  Matrix<const T> d;
  Symmetry symmetry;
  const Int *widths;
  Matrix<T> x;

  template <Gpu> __device__ void run() const {
    for_each_element(LooseGrid(), whole(x), [&](Offset i, Offset j) {
      const Int width = widths[i];
      if (width == 0)
        return;
      T first = by_parts(x(i, j)), second = by_parts(x(i + width - 1, j));
      PivotBlock<T>(d.block(Int(i), Int(i), width, width), symmetry).solve(first, second);
      x(i + width - 1, j) = by_parts(second);
      x(i, j) = by_parts(first);
    });
  }
};

} // namespace indefinite_impl

template <class T> void plan(Queue &queue, const Sytrf<T> &op, Int *info) {
  using Kernel = indefinite_impl::LdlPanelKernel<T>;
  constexpr Int width = Kernel::width;
  const Int n = op.half.rows();
  if (n == 0)
    return;
  StepsOfQueue then{queue, nullptr};
  const MatrixWorkspace<T> copy(then, n, n), l(then, n, width + 1), w(then, n, width + 1);
  const Workspace<Int> starts(queue, divide_up(n, width) + 1);
  const Workspace<GridBarrier> barrier(queue, 1);
  then(Lacpy<T>{lower_triangle(op.lower()), copy.matrix});
  for (Int first = 0; first < n; first += width) {
    const Int rows = n - first, rest = rows - width;
    const Matrix<T> a = copy.matrix.block(first, first, rows, rows);
    const auto part = [&](const MatrixWorkspace<T> &of, Int top) {
      return of.matrix.block(top, 0, rows - top, width + 1);
    };
    // One block has far cheaper barriers than several, but only one processor's bandwidth.
    const Int blocks = rows * sizeof(T) <= 16 << 10 ? 1 : divide_up<Int>(rows, Kernel::threads);
    queue.launch(Kernel{a, part(l, 0), part(w, 0), op.symmetry, op.pivots(),
                        starts.data() + first / width, info, barrier.data()},
                 min<Int>(blocks, min(queue.resident_blocks, GridBarrier::max_blocks)));
    if (rest > 0)
      then(TrapezoidGemm<T>{subtract_product<T>(part(l, width),
                                                mirrored(part(w, width), op.symmetry),
                                                a.block(width, width, rest, rest)),
                            Half::lower});
  }
  then(Lacpy<T>{lower_triangle(copy.matrix), op.lower()});
}

template <class T> void plan(Queue &queue, const Sytrs<T> &op, Int * /*info*/) {
  const Int n = op.b.rows;
  if (op.b.empty())
    return;
  StepsOfQueue then{queue, nullptr};
  const MatrixWorkspace<T> l(then, n, n), copy(then, n, op.b.cols);
  const Workspace<Int> integers(queue, 2 * size_t(n), Contents::any);
  Int *const swaps = integers.data(), *const widths = swaps + n;
  const Matrix<T> x = copy.matrix;
  then(Lacpy<T>{lower_triangle(op.lower()), l.matrix});
  then(Lacpy<T>{whole(op.rows()), x});
  queue.launch(indefinite_impl::UnpackKernel<T>{{}, op.pivots(), l.matrix, swaps, widths},
               LooseGrid::blocks_for(n));
  then(Laswp<T>::of_all_rows(Direction::forward, swaps, x));
  then(Trsm<T>{T(1), unit_lower_triangle(l.matrix), x});
  queue.launch(indefinite_impl::BlockDiagonalKernel<T>{{}, op.lower(), op.symmetry, widths, x},
               LooseGrid::blocks_for(Offset(n) * x.cols));
  then(Trsm<T>{T(1), Band<T>{mirrored(l.matrix, op.symmetry), 0, unbounded, true}, x});
  then(Laswp<T>::of_all_rows(Direction::backward, swaps, x));
  then(Lacpy<T>{whole(x), op.rows()});
}

MGPU_KERNEL(panel, indefinite_impl::LdlPanelKernel<Scalar>)
MGPU_KERNEL(unpack, indefinite_impl::UnpackKernel<Scalar>)
MGPU_KERNEL(block_diagonal, indefinite_impl::BlockDiagonalKernel<Scalar>)

} // namespace mgpu
