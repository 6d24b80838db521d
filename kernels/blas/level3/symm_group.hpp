// symm by a group: gemm's tiles, with a loader that mirrors the stored triangle.
#pragma once

#include "kernels/blas/gemm/gemm_group.hpp"
#include "kernels/blas/level3/symm.hpp"
#include "kernels/operation/elementwise_group.hpp"

namespace mgpu {
namespace level3_impl {

// A Symm with the members that gemm's tiles read.
template <class T> struct MirroredProduct : Symm<T> {
  struct Mirrored {
    Band<const T> half;
    Symmetry symmetry;

    constexpr T value(Offset i, Offset j) const { return mirrored_value(half, symmetry, i, j); }
    friend constexpr Matrix<const T> storage_of(const Mirrored &a) { return a.half.matrix; }
  } a;

  __device__ explicit MirroredProduct(const Symm<T> &op)
      : Symm<T>(op), a{{op.a.matrix, op.a.below, op.a.above}, op.symmetry} {}
};

template <class T> struct SymmElements {
  Band<T> a; // the result
  Symm<T> op;

  constexpr T &place(Offset i, Offset j) const { return a.matrix(i, j); }
  constexpr T value(Offset i, Offset j) const {
    T sum = T(0);
    for (Int k = 0; k < op.depth(); ++k)
      sum = multiply_add(mirrored_value(op.a, op.symmetry, i, k), op.b(k, j), sum);
    return load_scale_and_add(op.beta, &place(i, j), op.alpha * sum);
  }
};

} // namespace level3_impl

template <ThreadGroup Group, class T>
__device__ Int compute_reference(const Group &group, const Symm<T> &op) {
  return compute(group, level3_impl::SymmElements<T>{whole(op.c), op});
}

template <ThreadGroup Group, class T>
__device__ Int compute(const Group &group, const Symm<T> &op) {
  if (op.changes_nothing())
    return 0;
  const bool fills_little_of_a_tile = op.c.rows < 8 || op.c.cols < 4;
  if (group.reference || fills_little_of_a_tile || (is_thread<Group> && register_order<T> > 0))
    return compute_reference(group, op);
  if constexpr (is_thread<Group>)
    gemm_impl::multiply_on_cpu_thread<T>(level3_impl::MirroredProduct(op));
  else
    gemm_impl::multiply_by_group<T>(group, level3_impl::MirroredProduct(op));
  group.sync();
  return 0;
}

} // namespace mgpu
