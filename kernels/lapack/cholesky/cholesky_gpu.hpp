// Cholesky's factorisation on a whole GPU: narrow panels in registers, and gemm for the rest.
#pragma once

#include "kernels/blas/gemm/gemm_trapezoid.hpp"
#include "kernels/lapack/cholesky/cholesky_group.hpp"
#include "kernels/lapack/panels.hpp"
#include "kernels/numerics/register_row.hpp"
#include "kernels/operation/grid_kernel.hpp"
#include "kernels/operation/steps.hpp"

namespace mgpu {
namespace cholesky_impl {

// Right-looking Cholesky of one panel, with a row in each thread. Every block factors the panel's
// diagonal block (the corner) redundantly, so that no block waits for another. The last block to
// have read the corner writes it back.
//
// As in LDL^T, the steps subtract a(i, k) / a(k, k) times the unscaled column. That takes the
// square roots off the critical path: they are computed in parallel at the end.
template <class T> struct CholeskyPanelKernel {
  static constexpr int width = panel_width<T>, threads = 128, rows_of_block = threads - width;
  Matrix<T> a;
  Int info_offset;
  Int *info;
  uint32_t *readers; // counts the blocks that have read the corner; 0 between launches

  struct Shared {
    T corner[width][width]; // column k, from its diagonal down
    T rows[width][rows_of_block];
    Real<T> inverse_roots[width];
    bool is_last;
  };

  static constexpr BlockShape shape(Gpu) { return {threads, sizeof(Shared)}; }

  template <Gpu> __device__ void run() const {
    Shared &shared = *static_cast<Shared *>(target::block_memory<sizeof(Shared)>());
    const int thread = target::block_rank(), count = int(a.cols);
    const bool in_corner = thread < width;
    const Offset i = in_corner
                         ? thread
                         : count + Offset(target::block_index()) * rows_of_block + (thread - width);
    const bool has_row = i < (in_corner ? count : a.rows);
    const int done = eliminate(shared, i, has_row);

    if (thread < done)
      shared.inverse_roots[thread] = 1 / square_root(real_part(shared.corner[thread][0]));
    if (thread == threads - 1)
      shared.is_last = target::fetch_add_release(readers, 1) == uint32_t(target::block_count() - 1);
    target::block_barrier();
    if (!has_row || (in_corner && !shared.is_last))
      return;
    for (int k = 0; k < (in_corner ? min(done, thread) : done); ++k)
      a(i, k) = (in_corner ? shared.corner[k][thread - k] : shared.rows[k][thread - width]) *
                shared.inverse_roots[k];
    if (in_corner && thread <= done) {
      const Real<T> pivot = real_part(shared.corner[thread][0]);
      a(i, i) = T(thread < done ? square_root(pivot) : pivot);
    }
    if (thread == 0) {
      *readers = 0;
      if (done < count)
        *info = info_offset + done + 1;
    }
  }

private:
  // Returns the number of positive pivots.
  __device__ int eliminate(Shared &shared, Offset i, bool has_row) const {
    const int thread = target::block_rank(), count = int(a.cols);
    RegisterRow<T, width> row;
#pragma unroll
    for (int j = 0; j < width; ++j)
      row.at[j] = has_row && j < count && j <= i ? a(i, j) : T(0);
#pragma nounroll
    for (int k = 0; k < count; ++k) {
      *(thread < width ? &shared.corner[k][(thread - k) & (width - 1)]
                       : &shared.rows[k][thread - width]) = by_parts(row.at[0]);
      target::block_barrier();
      const Real<T> pivot = real_part(shared.corner[k][0]);
      if (!(pivot > 0))
        return k;
      const auto subtract = [&](T multiplier, auto scale) MGPU_EARLY_INLINE {
        row.eliminate_and_shift(multiplier,
                                [&](int j) { return conjugate(scale(shared.corner[k][j])); });
      };
      using L = Limits<Real<T>>;
      const Real<T> size = abs1(row.at[0]);
      const bool underflows = size != 0 && size < pivot * L::smallest_normal;
      if (pivot >= L::smallest_normal && pivot <= L::largest / 8 && !underflows) {
        subtract(row.at[0] * (1 / pivot), [](T x) { return x; });
      } else { // row / pivot could overflow or underflow
        const Real<T> inverse = 1 / square_root(pivot);
        subtract(row.at[0] * inverse, [&](T x) { return x * inverse; });
      }
    }
    return count;
  }
};

} // namespace cholesky_impl

template <class T> void plan(Queue &queue, const Potrf<T> &op, Int *info) {
  const Band<T> l = op.a.as_lower();
  if (queue.reference || l.empty() || !l.is_full_triangle())
    return enqueue(queue, Potf2<T>{l, op.info_offset}, info);
  using Kernel = cholesky_impl::CholeskyPanelKernel<T>;
  const Int n = l.rows();
  const Workspace<uint32_t> readers(queue, 1);
  const Int *const outer_condition = queue.skip_if;
  const auto factor = [&](Int first, Int count) {
    queue.launch(Kernel{l.matrix.block(first, first, n - first, count), op.info_offset + first,
                        info, readers.data()},
                 max(1, divide_up(n - first - count, Kernel::rows_of_block)));
    queue.skip_if = info;
  };
  const auto update = [&](FactoredRange run) {
    const Int width = run.end - run.next;
    const Matrix<T> factored = l.matrix.block(run.next, run.first, n - run.next, run.count());
    const Gemm<T> product =
        subtract_product<T>(factored, factored.block(0, 0, width, run.count()).adjoint(),
                            l.matrix.block(run.next, run.next, n - run.next, width));
    enqueue(queue, TrapezoidGemm<T>{product, Half::lower});
  };
  for_each_panel<T>(queue, n, 0, n, n, factor, update);
  queue.skip_if = outer_condition;
}

MGPU_KERNEL(any, GridKernel<Potf2<Scalar>>)
MGPU_KERNEL(panel, cholesky_impl::CholeskyPanelKernel<Scalar>)

} // namespace mgpu
