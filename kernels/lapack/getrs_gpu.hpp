#pragma once

#include "kernels/lapack/getrs.hpp"

namespace mgpu {

template <class T> void plan(Queue &queue, const Getrs<T> &op, Int * /*info*/) {
  op.solve([&](const auto &step) { enqueue(queue, step); });
}

} // namespace mgpu
