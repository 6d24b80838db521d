// A thread's Hermitian eigenproblem of order 3, by Jacobi's method in registers.
#pragma once

#include "kernels/lapack/eigen/syev.hpp"
#include "kernels/lapack/jacobi/rotation.hpp"
#include "kernels/numerics/scaling.hpp"

namespace mgpu::jacobi_impl {

// Each rotation takes the first two indices, and is followed by a cyclic shift of all three. So the
// loop needs no unrolling.
template <class T> MGPU_EARLY_INLINE __device__ Int solve_order_three(const Syev<T> &op) {
  using R = Real<T>;
  R d[3], size = 0;
  T above[3], z[3][3]; // element (k, k + 1), cyclically
#pragma unroll
  for (int k = 0; k < 3; ++k) {
    d[k] = real_part(op.a.matrix(k, k));
    above[k] = mirrored_value(op.a, Symmetry::hermitian, k, (k + 1) % 3);
    size = larger(larger(size, abs1(d[k])),
                  larger(abs1(real_part(above[k])), abs1(imaginary_part(above[k]))));
  }
  const Scale<R> scale = scale_for_rotations(size);
#pragma unroll
  for (int k = 0; k < 3; ++k) {
    d[k] *= is_finite(size) ? scale.in : R(__builtin_nanf(""));
    above[k] = above[k] * scale.in;
#pragma unroll
    for (int i = 0; i < 3; ++i)
      z[i][k] = T(i == k ? 1 : 0);
  }
  int settled = 0;
#pragma nounroll
  for (int step = 0; settled < 3 && step < 3 * most_sweeps && is_finite(size); ++step) {
    const auto rotation = JacobiRotation<T>::unless_negligible(d[0], above[0], d[1]);
    settled = rotation.is_last(d[0], above[0], d[1]) ? settled + 1 : 0;
    T beside_first = by_parts(above[2]), beside_second = conjugate(above[1]);
    rotation.apply(beside_first, beside_second);
    const R first = d[0] - rotation.moved;
    d[0] = d[1] + rotation.moved;
    d[1] = d[2];
    d[2] = first;
    above[0] = conjugate(beside_second);
    above[1] = by_parts(beside_first);
    above[2] = T(0);
#pragma unroll
    for (T(&row)[3] : z) {
      rotation.apply(row[0], row[1]);
      swap(row[0], row[1]);
      swap(row[1], row[2]);
    }
  }
#pragma unroll
  for (int step = 0; step < 3; ++step) {
    const int k = step % 2;
    const bool swaps = d[k] > d[k + 1];
    swap_if(swaps, d[k], d[k + 1]);
#pragma unroll
    for (T(&row)[3] : z)
      swap_if(swaps, row[k], row[k + 1]);
  }
#pragma unroll
  for (int k = 0; k < 3; ++k) {
    op.values[k] = d[k] * scale.out;
#pragma unroll
    for (int i = 0; i < 3; ++i)
      if (op.wants_vectors)
        op.a.matrix(i, k) = by_parts(z[i][k]);
  }
  return settled == 3 ? 0 : 2;
}

} // namespace mgpu::jacobi_impl
