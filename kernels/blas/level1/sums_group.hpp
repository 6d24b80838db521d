#pragma once

#include "kernels/blas/level1/sums.hpp"
#include "kernels/groups/argmax.hpp"
#include "kernels/numerics/lengths.hpp"

namespace mgpu {
namespace level1_impl {

// A fold in few registers, since for short vectors the number of resident teams counts most.
template <class Value, ThreadGroup Group, class Add>
__device__ Value add_up(const Group &group, Int size, Add add) {
  const auto walk = [&](WorkSplit split) {
    if (may_unroll<Group>(size))
      return walk_range<1>(split, 0, size, Value(0), add);
    constexpr int ahead = is_thread<Group> ? 1 : 4;
    return walk_rolled<ahead, Unsigned>(split.rank(), size, split.size(), Value(0), add);
  };
  return split_and_reduce(group, walk, plus);
}

} // namespace level1_impl

template <ThreadGroup Group, class T> __device__ T compute(const Group &group, const Dot<T> &op) {
  const auto add = [&](T sum, Offset i) { return multiply_add(op.x.value(i), op.y.value(i), sum); };
  return level1_impl::add_up<T>(group, op.x.size, add);
}

template <ThreadGroup Group, class R>
__device__ R compute(const Group &group, const WideDot<R> &op) {
  const auto add = [&](double sum, Offset i) { return sum + double(op.x[i]) * op.y[i]; };
  return R(op.start + level1_impl::add_up<double>(group, op.x.size, add));
}

template <ThreadGroup Group, class T>
__device__ Real<T> compute(const Group &group, const Nrm2<T> &op) {
  using R = Real<T>;
  using M = BlueThresholds<R>;
  if (group.reference || target::register_order == 0) // a CPU may trap on the overflow below
    return sum_of_squares(group, op.x).root();
  // One plain sum serves ordinary data. If that leaves the safe range, a scaled one follows.
#pragma nounroll
  for (Scale<R> scale{1, 1};;) {
    const R sum = level1_impl::add_up<R>(group, op.x.size, [&](R total, Offset i) {
      const T x = op.x[i] * scale.in;
      return total + real_part(x * conjugate(x));
    });
    const bool is_small = sum < 1 / (M::bound * M::bound);
    if (scale.in != 1 || !(is_small || sum == R(__builtin_inff())))
      return square_root(sum) * scale.out;
    scale = Scale<R>::for_squares(is_small ? 0 : sum);
  }
}

template <ThreadGroup Group, class T>
__device__ Real<T> compute(const Group &group, const Asum<T> &op) {
  const auto add = [&](Real<T> sum, Offset i) { return sum + abs1(op.x[i]); };
  return level1_impl::add_up<Real<T>>(group, op.x.size, add);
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
