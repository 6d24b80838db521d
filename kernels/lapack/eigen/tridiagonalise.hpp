// The unblocked Householder reduction of a Hermitian matrix to real tridiagonal form, as in hetd2.
#pragma once

#include "kernels/numerics/reflector.hpp"

namespace mgpu::eigen_impl {

// a = adjoint(H) a H in the lower triangle. The vector tau a v needs storage, and there is no
// workspace: its real parts go to `spare`, and its imaginary parts to the unused ones of a's
// diagonal.
template <ThreadGroup Group, class T>
__device__ void reflect_both_sides(const Group &group, const Reflector<T> &h, Matrix<T> a,
                                   Vector<Real<T>> spare) {
  const Band<T> half = lower_triangle(a);
  const auto product = [&](Offset i) {
    if constexpr (is_complex<T>)
      return T(spare[i], imaginary_parts(a.diagonal())[i]);
    else
      return spare[i];
  };
  for_each_index(group, 0, a.rows, [&](Offset i) {
    const auto add = [&](T sum, Offset j) {
      return multiply_add(mirrored_value(half, Symmetry::hermitian, i, j), h.at(j), sum);
    };
    const T sum = h.tau * walk_range<GroupOfLanes<Group> ? 4 : 1>({0, 1}, 0, a.cols, T(0), add);
    spare[i] = real_part(sum);
    if constexpr (is_complex<T>)
      imaginary_parts(a.diagonal())[i] = sum.im;
  });
  group.sync();
  const auto add = [&](T sum, Offset i) {
    return multiply_add(conjugate(product(i)), h.at(i), sum);
  };
  const Real<T> along = real_part(h.tau * fold(group, 0, a.rows, T(0), add, plus)) / 2;
  for_each_element(group, half, [&](Offset i, Offset j) {
    const T w_i = product(i) - h.at(i) * along, w_j = product(j) - h.at(j) * along;
    const T change = multiply_add(h.at(i), conjugate(w_j), w_i * conjugate(h.at(j)));
    if (i == j)
      real_parts(a.diagonal())[i] -= real_part(change);
    else
      a(i, j) = a(i, j) - change;
  });
  group.sync();
}

// Leaves the tridiagonal matrix's diagonal in d, and its off-diagonal on a's diagonal. Reflector k
// is under a(k, k), with its tau in place of its implicit 1.
template <ThreadGroup Group, class T>
__device__ void tridiagonalise(const Group &group, Matrix<T> a, Vector<Real<T>> d) {
  const Int n = a.rows;
  for (Int k = 0; k + 1 < n; ++k) {
    const Reflection<T> step = generate_reflector(group, a.column(k).from(k + 1));
    if (step.h.tau != T(0))
      reflect_both_sides(group, step.h, a.block(k + 1, k + 1, n - k - 1, n - k - 1), d.from(k + 1));
    if (group.rank() == 0) {
      d[k] = real_part(a(k, k));
      a(k, k) = by_parts(step.beta);
      a(k + 1, k) = by_parts(step.h.tau);
    }
  }
  if (group.rank() == 0)
    d[n - 1] = real_part(a(n - 1, n - 1));
  group.sync();
}

} // namespace mgpu::eigen_impl
