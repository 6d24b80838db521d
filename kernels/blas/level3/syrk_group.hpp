#pragma once

#include "kernels/blas/level3/syrk.hpp"
#include "kernels/groups/loops.hpp"

namespace mgpu {

template <ThreadGroup Group, class T>
__device__ Int compute(const Group &group, const SyrkDiagonal<T> &blocks) {
  const Syrk<T> &op = blocks.update;
  Band<T> near_diagonal = op.c;
  near_diagonal.below = min(op.c.below, blocks.block);
  near_diagonal.above = min(op.c.above, blocks.block);
  for_each_element(group, near_diagonal, [&](Offset i, Offset j) {
    if ((i ^ j) >= blocks.block && blocks.block != unbounded)
      return;
    const bool is_real = op.symmetry == Symmetry::hermitian && i == j;
    T value = op.beta == T(0) ? T(0) : by_parts(op.c(i, j));
    value = select(is_real, T(real_part(value)), value);
    // Unrolled, a thread's constant sizes and strides fold in each term.
    constexpr int unrolled = is_thread<Group> ? 2 : 1;
#pragma unroll unrolled
    for (int which = 0; which < op.terms(); ++which) {
      const Gemm<T> term = op.term(which, {Int(i), 1}, {Int(j), 1});
      T sum = T(0);
      for (Int p = 0; p < op.depth(); ++p)
        sum = multiply_add(term.a.value(0, p), term.b.value(p, 0), sum);
      value = scale_and_add(term.beta, value, term.alpha * sum);
    }
    op.c(i, j) = select(is_real, T(real_part(value)), value);
  });
  group.sync();
  return 0;
}

} // namespace mgpu
