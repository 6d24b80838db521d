#pragma once

#include "kernels/lapack/pivoting.hpp"
#include "kernels/reference.hpp"

namespace mgpu {

template <class Group, class T>
__device__ Int compute(const Plain<Group> &group, const Getrf<T> &op) {
  return factor_columns(group, op, 0, op.a.cols);
}

} // namespace mgpu
