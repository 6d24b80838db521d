// The reference backend on a whole GPU: the routine's plain body, with all threads as one group.
#pragma once

#include "kernels/grid.hpp"
#include "kernels/reference.hpp"

namespace mgpu {

template <class Operation> struct ReferenceKernel {
  static constexpr int threads = 256;
  Operation op;
  GridMeeting *meeting;
  Int *info;

  static constexpr BlockShape shape(Gpu) { return {threads, 0, true}; }

  template <Gpu> __device__ void run() const {
    const Plain<Grid<threads>> grid{Grid<threads>(meeting)};
    const Int result = compute(grid, op);
    if (info && grid.rank() == 0)
      *info = result;
  }
};

template <class Operation>
void plan_reference(Queue &queue, const Operation &op, Int order, Int *info) {
  const Workspace<GridMeeting> meeting(queue, 1);
  const Int resident = min(queue.resident_blocks, GridMeeting::max_blocks);
  queue.launch(ReferenceKernel<Operation>{op, meeting.data(), info},
               min(resident, divide_up(order, 32)));
}

} // namespace mgpu
