// A thread touches only its own elements of the vector, so without workspace it keeps them in a
// private array.
#pragma once

#include "kernels/lapack/condition/estimator.hpp"

namespace mgpu {
namespace condition_impl {

template <class T> constexpr Int most_private_elements = 1024 / sizeof(T);

template <ThreadGroup Group, class T>
__device__ void substitute(const Group &group, Band<const T> a, Vector<T> own) {
  const Int n = a.rows();
  for (Int step = 0; step < n; ++step) {
    const Int k = a.is_lower() ? step : n - 1 - step;
    const auto owner = int(k % group.size());
    T unknown = T(0);
    if (group.rank() == owner) {
      T &x = own[k / group.size()];
      x = unknown = a.unit ? by_parts(x) : divide(by_parts(x), a.value(k, k));
    }
    unknown = group.broadcast(unknown, owner);
    for_each_own(group, a.is_lower() ? n : k, own, [&](Int i, T &x) {
      if (!a.is_lower() || i > k)
        x = multiply_add(-a.value(i, k), unknown, by_parts(x));
    });
  }
}

template <ThreadGroup Group, class T>
__device__ Real<T> estimate(const Group &group, const Condition<T> &op, Vector<T> own) {
  Estimator<Real<T>> estimator{op.right.empty() ? one_norm(group, op.left) : op.norm};
#pragma nounroll
  for (int step = 0; !estimator.advance(group, step, op.left.rows(), own); ++step)
#pragma nounroll
    for (int turn = 0; turn < 2; ++turn)
      substitute(group, op.factor(turn, estimator.solves_adjoint(step)), own);
  return estimator.reciprocal();
}

} // namespace condition_impl

template <ThreadGroup Group, class T>
__device__ Int compute(const Group &group, const Condition<T> &op) {
  constexpr Int most = condition_impl::most_private_elements<T>;
  const Int each = divide_up<Int>(op.left.rows(), group.size());
  T elements[most];
  Vector<T> own{elements, each, 1};
  if (!op.workspace.empty())
    own = {op.workspace.data + group.rank(), each, group.size()};
  else if constexpr (target::register_order == 0) // a CPU's stack has room
    own.data = static_cast<T *>(__builtin_alloca((each + 1) * sizeof(T)));
  else if (each > most)
    return out_of_workspace;
  *op.reciprocal = each == 0 ? 1 : condition_impl::estimate(group, op, own);
  group.sync();
  return 0;
}

} // namespace mgpu
