// All the estimator's steps are queued, with trsv between them. The GPU skips those that are not
// needed.
#pragma once

#include "kernels/blas/level2/trsv.hpp"
#include "kernels/groups/grid.hpp"
#include "kernels/lapack/condition/estimator.hpp"
#include "kernels/operation/grid_kernel.hpp"

namespace mgpu {
namespace condition_impl {

template <class T> struct TriangleNorm {
  using Result = Real<T>;
  Band<const T> a;

  constexpr Offset breadth() const { return Offset(a.cols()) * 32; }
};

template <ThreadGroup Group, class T>
__device__ Real<T> compute(const Group &group, const TriangleNorm<T> &op) {
  return one_norm(group, op.a);
}

template <class T> struct EstimateKernel {
  static constexpr int threads = 512;
  struct State {
    Estimator<Real<T>> estimator;
    Int is_final;
  };
  Condition<T> op;
  State *state;
  int step;

  static constexpr BlockShape shape(Gpu) { return {threads, 0}; }

  template <Gpu> __device__ void run() const {
    const Block<threads> block;
    const Int n = op.left.rows();
    auto estimator = state->estimator;
    if (step == 0)
      estimator = {op.right.empty() ? estimator.norm : op.norm};
    const bool is_final =
        estimator.advance(block, step, n, Vector<T>{op.workspace.data + block.rank(), n, threads});
    block.wait();
    if (block.rank() == 0) {
      *state = {estimator, is_final};
      *op.reciprocal = n == 0 ? 1 : estimator.reciprocal();
    }
  }
};

} // namespace condition_impl

template <class T> void plan(Queue &queue, const Condition<T> &given, Int * /*info*/) {
  using Kernel = condition_impl::EstimateKernel<T>;
  using Estimator = condition_impl::Estimator<Real<T>>;
  const Int n = given.left.rows();
  const Workspace<typename Kernel::State> state(queue, 1);
  const Workspace<T> x(queue, n);
  Condition<T> op = given;
  op.workspace = {x.data(), n, 1};
  if (op.right.empty())
    launch_as_grid(queue, condition_impl::TriangleNorm<T>{op.left}, &state.data()->estimator.norm);
  const OnlyIfZero outer(queue, queue.skip_if);
  for (int step = 0; step < Estimator::steps; ++step) {
    queue.launch(Kernel{op, state.data(), step}, 1);
    queue.skip_if = &state.data()->is_final;
    for (int turn = 0; turn < 2 && step + 1 < Estimator::steps; ++turn)
      if (const Band<const T> a = op.factor(turn, Estimator::solves_adjoint(step)); !a.empty())
        enqueue(queue, Trsv<T>{a, as_matrix(op.workspace)});
  }
}

MGPU_KERNEL(triangle_norm, GridKernel<condition_impl::TriangleNorm<Scalar>>)
MGPU_KERNEL(estimate, condition_impl::EstimateKernel<Scalar>)

} // namespace mgpu
