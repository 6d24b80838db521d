#pragma once

#include "kernels/lapack/eigen/tridiagonal_panel.hpp"
#include "kernels/numerics/scaling.hpp"
#include "kernels/operation/elementwise_gpu.hpp"
#include "kernels/operation/grid_kernel.hpp"
#include "kernels/operation/steps.hpp"

namespace mgpu {

template <ThreadGroup Group, class T>
__device__ Int compute(const Group &group, const ScaledHermitianCopy<T> &op) {
  using R = Real<T>;
  const HermitianCopy<T> copy{whole(op.copy), op.half};
  const R size = largest_part(group, op.half, [&](Offset i, Offset j) { return copy.value(i, j); });
  if (!is_finite(size)) {
    for_each_index(group, 0, op.values.size, [&](Offset i) { op.values[i] = __builtin_nanf(""); });
    return op.values.size - 1;
  }
  const Scale<R> scale = scale_into_range(size, SafeRange<R>::spectral_low);
  for_each_element(group, copy.a,
                   [&](Offset i, Offset j) { copy.place(i, j) = copy.value(i, j) * scale.in; });
  if (group.rank() == 0)
    *op.factor = scale.out;
  return 0;
}

// After each panel, one gemm subtracts V adjoint(W) + W adjoint(V) from the rest.
template <class T> void plan(Queue &queue, const Tridiagonalise<T> &op, Int * /*info*/) {
  using Kernel = eigen_impl::TridiagonalPanelKernel<T>;
  const Int n = op.a.rows;
  const Offset pitch = eigen_impl::aligned_pitch(n);
  const Workspace<GridBarrier> barrier(queue, 1);
  const Workspace<T> memory(queue, pitch * (3 * Kernel::width + 1) + 2 * Kernel::width,
                            Contents::any);
  const Int resident = min(queue.resident_blocks, GridBarrier::max_blocks);
  const Int columns_each =
      Kernel::threads / traits_of(queue.gpu).wave_size * Kernel::columns_at_once;
  for (Int first = 0, count = 0; first < n - 1; first += count) {
    count = min(Kernel::width, n - 1 - first);
    const Matrix<T> panel{memory.data(), n, 3 * count, 1, pitch};
    queue.launch(
        Kernel{op, first, count, panel, panel.address(0, 3 * Kernel::width), barrier.data()},
        min(resident, divide_up(n - first + count, columns_each)));
    if (const Int next = first + count, rest = n - next; rest > 1)
      enqueue(queue, subtract_product<T>(panel.block(next, 0, rest, 2 * count),
                                         panel.block(next, count, rest, 2 * count).adjoint(),
                                         op.a.block(next, next, rest, rest)));
  }
}

MGPU_KERNEL(copy, ElementwiseKernel<HermitianCopy<Scalar>>)
MGPU_KERNEL(scaled_copy, GridKernel<ScaledHermitianCopy<Scalar>>)
MGPU_KERNEL(panel, eigen_impl::TridiagonalPanelKernel<Scalar>)

} // namespace mgpu
