#pragma once

#include "kernels/groups.hpp"
#include "kernels/lapack/getrs.hpp"

namespace mgpu {

template <class Group, class T> __device__ Int compute(const Group &group, const Getrs<T> &op) {
  op.solve([&](const auto &step) { run(group, step); });
  return 0;
}

} // namespace mgpu
