// getrs by a thread, for sizes that the link knows. Its steps would each load and store b.
#pragma once

#include "kernels/auxiliary/laswp_group.hpp"
#include "kernels/blas/level2/trsv_group.hpp"
#include "kernels/lapack/lu/getrs.hpp"
#include "kernels/operation/steps.hpp"

namespace mgpu {

// Not on AMD, where the steps alone come near the 1100 basic blocks past which LLVM stops inlining.
template <class T>
  requires(register_order<T> > 0 && target::ample_registers)
__device__ Int compute(const Thread &thread, const Getrs<T> &op) {
  if (op.b.empty() || !is_known_to_fit_registers<T>(max(op.b.rows, op.b.cols)))
    return compute_steps(thread, op);
  RegisterMatrix<T, register_order<T>, register_order<T>> x;
  x.load(op.b);
  if (op.transpose == Transpose::none)
    swap_held_rows(Laswp<T>::of_all_rows(Direction::forward, op.pivots, op.b), x);
  level2_impl::substitute_held<true>(op.lower(), x);
  level2_impl::substitute_held<false>(op.upper(), x);
  if (op.transpose != Transpose::none)
    swap_held_rows(Laswp<T>::of_all_rows(Direction::backward, op.pivots, op.b), x);
  x.store(op.b);
  return 0;
}

} // namespace mgpu
