#pragma once

#include "backends/queue.hpp"
#include "kernels/lapack/gesv.hpp"

namespace mgpu {

template <class T> void plan(Queue &queue, const Gesv<T> &op, Int *info) {
  enqueue(queue, op.factor(), info);
  queue.skip_if = info; // the host does not wait to learn whether the matrix is singular
  enqueue(queue, op.solve());
  queue.skip_if = nullptr;
}

} // namespace mgpu
