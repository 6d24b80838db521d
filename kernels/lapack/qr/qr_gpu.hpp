// Blocked QR on a whole GPU: narrow panels that all blocks factor together, within wider block
// reflectors that gemm applies.
#pragma once

#include "kernels/lapack/matrix_workspace.hpp"
#include "kernels/lapack/qr/block_reflector.hpp"
#include "kernels/lapack/qr/qr_group.hpp"
#include "kernels/lapack/qr/qr_panel.hpp"
#include "kernels/lapack/qr/qr_register_panel.hpp"
#include "kernels/operation/grid_kernel.hpp"

namespace mgpu {
namespace qr_impl {

// Calls visit(first, count) for each run of `width` reflectors.
void for_each_run(Int reflectors, Int width, bool forwards, auto visit) {
  const Int runs = divide_up(reflectors, width);
  for (Int run = 0; run < runs; ++run) {
    const Int first = (forwards ? run : runs - 1 - run) * width;
    visit(first, min(width, reflectors - first));
  }
}

// Wider blocks make gemm faster and launches fewer, and add work on the block's own columns.
constexpr Int block_width(Int rows, Int cols) { return min(rows, cols) >= 4096 ? 512 : 256; }

} // namespace qr_impl

template <class T> void plan(Queue &queue, const Geqrf<T> &op, Int *info) {
  if (queue.reference)
    return launch_as_grid(queue, op, info);
  using Tall = qr_impl::QrPanelKernel<T>;
  const Int resident = min(queue.resident_blocks, GridBarrier::max_blocks);
  const bool fits =
      with_rows_each(op.a.rows, resident, []<int RowsEach>() { return RowsEach > 0; });
  const Workspace<GridBarrier> barrier(queue, fits ? 0 : 1);
  const Workspace<typename Tall::Partials> partials(queue, fits ? 0 : 1);
  const Int most_blocks = min(resident, divide_up(op.a.rows, panel_threads));
  const Workspace<Mailbox<T>> mail(queue,
                                   most_blocks > 1 ? 2 * (most_blocks + 1) * panel_width<T> : 0);
  uint32_t rounds = 0;
  const auto factor_panel = [&](const Geqrf<T> &panel) {
    with_rows_each(panel.a.rows, resident, [&]<int RowsEach>() {
      if constexpr (RowsEach == 0) {
        const Int rows_each = divide_up(panel.a.rows, resident);
        queue.launch(Tall{panel, rows_each, barrier.data(), partials.data()},
                     divide_up(panel.a.rows, rows_each));
      } else {
        using Kernel = qr_impl::QrRegisterPanelKernel<T, RowsEach>;
        queue.launch(Kernel{panel, rounds, mail.data()},
                     divide_up(panel.a.rows, Kernel::block_rows));
        rounds += Kernel::most_rounds;
      }
    });
  };

  // Calls factor(run) for each run of columns, and reflects the columns to its right.
  const auto by_runs = [&](const Geqrf<T> &all, Int width, auto factor) {
    qr_impl::for_each_run(all.taus.size, width, true, [&](Int first, Int count) {
      const Matrix<T> a = all.a.block(first, first, all.a.rows - first, all.a.cols - first);
      const Geqrf<T> run{a.block(0, 0, a.rows, count), all.taus.part(first, count)};
      factor(run);
      if (const Int cols = a.cols - count; cols > 0)
        qr_impl::BlockReflector<T>(queue, run.a, run.taus.conjugates(), true, cols)
            .apply(a.block(0, count, a.rows, cols));
    });
  };
  // While the matrix fits the cache, each panel updates all of it.
  const bool is_cached = Offset(op.a.rows) * op.a.cols <= queue.cached_elements<T>();
  const Int narrow = widest_panel<T>(op.a.rows, resident);
  const Int wide = is_cached ? op.taus.size : qr_impl::block_width(op.a.rows, op.a.cols) / 2;
  // Across the memory's lines, each narrow panel would fetch far more than it uses.
  const auto factor_run = [&](const Geqrf<T> &run) {
    if (run.a.row_stride == 1 || narrow >= min<Int>(run.a.cols, 16))
      return by_runs(run, narrow, factor_panel);
    const Offset pitch = aligned_pitch(run.a.rows);
    const Workspace<T> memory(queue, pitch * run.a.cols, Contents::any);
    const Matrix<T> copy{memory.data(), run.a.rows, run.a.cols, 1, pitch};
    enqueue(queue, Lacpy<T>{whole(run.a), copy});
    by_runs({copy, run.taus}, narrow, factor_panel);
    enqueue(queue, Lacpy<T>{whole(copy), run.a});
  };
  by_runs(op, max(wide, 1), [&](const Geqrf<T> &block) { by_runs(block, 32, factor_run); });
}

template <class T> void plan(Queue &queue, const Orgqr<T> &op, Int *info) {
  if (queue.reference)
    return launch_as_grid(queue, op, info);
  const Int reflectors = op.taus.size, others = op.a.cols - reflectors;
  enqueue(queue, Laset<T>{upper_triangle(op.a), T(0), T(1)});
  enqueue(queue, Laset<T>{whole(op.a.block(reflectors, reflectors, op.a.rows - reflectors, others)),
                          T(0), T(1)});
  qr_impl::for_each_run(
      reflectors, qr_impl::block_width(op.a.rows, op.a.cols), false, [&](Int first, Int count) {
        const Matrix<T> a = op.a.block(first, first, op.a.rows - first, op.a.cols - first);
        const Matrix<T> stored = a.block(0, 0, a.rows, count);
        qr_impl::BlockReflector<T>(queue, stored, op.taus.part(first, count), false, a.cols)
            .form(a);
      });
}

// From the right, it works on transposes: c H = transpose(transpose(H) transpose(c)), and
// transpose(H) is the reflector with the conjugate v.
template <class T> void plan(Queue &queue, const Ormqr<T> &op, Int *info) {
  if (queue.reference || op.c.empty())
    return launch_as_grid(queue, op, info);
  const Matrix<T> c = op.from_left ? op.c : op.c.transposed();
  // A few short reflectors take less time, one by one, than a block reflector's launches.
  if (c.row_stride == 1 && op.taus.size * (Offset(c.rows) + 200) <= 4000 && c.rows <= 1000 &&
      c.cols <= 16 * queue.processors)
    return launch_as_grid(queue, op, info);
  const Matrix<const T> stored = op.from_left ? op.reflectors : op.reflectors.conjugates();
  const Vector<const T> taus = op.adjoint ? op.taus.conjugates() : op.taus;
  const bool forwards = op.from_left == op.adjoint;
  qr_impl::for_each_run(
      taus.size, qr_impl::block_width(c.rows, c.cols), forwards, [&](Int first, Int count) {
        qr_impl::BlockReflector<T>(queue, stored.block(first, first, c.rows - first, count),
                                   taus.part(first, count), forwards, c.cols)
            .apply(c.block(first, 0, c.rows - first, c.cols));
      });
}

MGPU_KERNEL(panel, qr_impl::QrRegisterPanelKernel<Scalar, 1>)
MGPU_KERNEL(panel_by_4, qr_impl::QrRegisterPanelKernel<Scalar, 4>)
MGPU_KERNEL(panel_by_16, qr_impl::QrRegisterPanelKernel<Scalar, 16>)
MGPU_KERNEL(tall_panel, qr_impl::QrPanelKernel<Scalar>)
MGPU_KERNEL(unit_triangle, ElementwiseKernel<qr_impl::UnitTriangle<Scalar>>)
MGPU_KERNEL(scale_rows, ElementwiseKernel<qr_impl::ScaleRows<Scalar>>)
MGPU_KERNEL(reference_geqrf, GridKernel<Geqrf<Scalar>>)
MGPU_KERNEL(reference_orgqr, GridKernel<Orgqr<Scalar>>)
MGPU_KERNEL(reference_ormqr, GridKernel<Ormqr<Scalar>>)
MGPU_KERNEL(gels, GridKernel<Gels<Scalar>>)

} // namespace mgpu
