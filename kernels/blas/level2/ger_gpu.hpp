// Updates of rank 1 and 2 on a whole GPU.
#pragma once

#include "kernels/blas/level2/ger.hpp"
#include "kernels/operation/elementwise_gpu.hpp"

namespace mgpu {
namespace level2_impl {

template <class T, bool Twice, bool IsPacked> struct RankUpdate : Ger<T> {
  constexpr T &place(Offset i, Offset j) const {
    return IsPacked ? this->a(i, j) : this->a.matrix(i, j);
  }
  constexpr T value(Offset i, Offset j) const {
    return this->updated(i, j, by_parts(place(i, j)), Twice);
  }
};

template <bool Twice, class T> void launch_update(Queue &queue, const Ger<T> &op) {
  if (op.a.is_packed())
    launch_elementwise(queue, RankUpdate<T, Twice, true>{op}, op.a.lies_by_rows(), false);
  else
    launch_elementwise(queue, RankUpdate<T, Twice, false>{op}, op.a.lies_by_rows(), false);
}

} // namespace level2_impl

// ssyr2 counts one load less, since it is faster with eight elements in flight than with four.
template <class T, bool IsPacked>
constexpr int loads_of_value<level2_impl::RankUpdate<T, true, IsPacked>> = sizeof(T) == 4 ? 2 : 3;
template <class T, bool IsPacked>
constexpr int loads_of_value<level2_impl::RankUpdate<T, false, IsPacked>> = 2;

template <class T> void plan(Queue &queue, const Ger<T> &op, Int * /*info*/) {
  if (op.alpha == T(0))
    return;
  if (op.twice)
    level2_impl::launch_update<true>(queue, op);
  else
    level2_impl::launch_update<false>(queue, op);
}

MGPU_KERNEL(once, ElementwiseKernel<level2_impl::RankUpdate<Scalar, false, false>>)
MGPU_KERNEL(twice, ElementwiseKernel<level2_impl::RankUpdate<Scalar, true, false>>)
MGPU_KERNEL(packed_once, ElementwiseKernel<level2_impl::RankUpdate<Scalar, false, true>>)
MGPU_KERNEL(packed_twice, ElementwiseKernel<level2_impl::RankUpdate<Scalar, true, true>>)

} // namespace mgpu
