#pragma once

#include "kernels/groups.hpp"
#include "kernels/lapack/gesv.hpp"

namespace mgpu {

template <class Group, class T> __device__ Int compute(const Group &group, const Gesv<T> &op) {
  const Int info = run(group, op.factor());
  if (info == 0)
    run(group, op.solve());
  return info;
}

} // namespace mgpu
