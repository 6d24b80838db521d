#pragma once

#include "kernels/blas/level1/sums.hpp"
#include "kernels/groups/argmax.hpp"
#include "kernels/numerics/lengths.hpp"

namespace mgpu {

template <ThreadGroup Group, class T> __device__ T compute(const Group &group, const Dot<T> &op) {
  const auto add = [&](T sum, Offset i) { return multiply_add(op.x.value(i), op.y.value(i), sum); };
  return fold<64 / sizeof(T)>(group, 0, op.x.size, T(0), add, plus);
}

template <ThreadGroup Group, class R>
__device__ R compute(const Group &group, const WideDot<R> &op) {
  const auto add = [&](double sum, Offset i) { return sum + double(op.x[i]) * op.y[i]; };
  return R(op.start + fold<4>(group, 0, op.x.size, 0.0, add, plus));
}

template <ThreadGroup Group, class T>
__device__ Real<T> compute(const Group &group, const Nrm2<T> &op) {
  return sum_of_squares(group, op.x).root();
}

template <ThreadGroup Group, class T>
__device__ Real<T> compute(const Group &group, const Asum<T> &op) {
  const auto add = [&](Real<T> sum, Offset i) { return sum + abs1(op.x[i]); };
  return fold<4>(group, 0, op.x.size, Real<T>(0), add, plus);
}

template <ThreadGroup Group, class T>
__device__ Int compute(const Group &group, const Iamax<T> &op) {
  if (op.x.empty())
    return 0;
  const Int place = argmax(group, op.x).index;
  group.sync();
  return place;
}

} // namespace mgpu
