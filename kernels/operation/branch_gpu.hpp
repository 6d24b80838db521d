#pragma once

#include "backends/launch/kernel_export.hpp"
#include "kernels/operation/branch.hpp"

namespace mgpu {

struct OpenBranchesKernel {
  OpenBranches op;

  static constexpr BlockShape shape(Gpu) { return {1, 0}; }

  template <Gpu> __device__ void run() const {
    const bool runs = !op.outer_condition || *op.outer_condition == 0;
    const bool is_zero = op.words->if_zero == 0;
    op.words->if_zero = runs && is_zero ? 0 : BranchWords::not_taken;
    op.words->otherwise = runs && !is_zero ? 0 : BranchWords::not_taken;
  }
};

struct CloseBranchesKernel {
  CloseBranches op;

  static constexpr BlockShape shape(Gpu) { return {1, 0}; }

  template <Gpu> __device__ void run() const {
    *op.info = max(op.words->if_zero, op.words->otherwise);
  }
};

MGPU_KERNEL(open, OpenBranchesKernel)
MGPU_KERNEL(close, CloseBranchesKernel)

inline void plan(Queue &queue, const OpenBranches &op, Int * /*info*/) {
  queue.launch(OpenBranchesKernel{op}, 1);
}
inline void plan(Queue &queue, const CloseBranches &op, Int * /*info*/) {
  queue.launch(CloseBranchesKernel{op}, 1);
}

} // namespace mgpu
