// The unblocked Golub-Kahan reduction to real bidiagonal form, as in gebd2 and orgbr.
#pragma once

#include "kernels/numerics/reflector.hpp"

namespace mgpu::svd_impl {

// Reflects a column and a row of a tall matrix alternately, by transposing the view. Each
// reflector's tau is stored in place of its implicit 1.
template <ThreadGroup Group, class T>
__device__ void bidiagonalise(const Group &group, Matrix<T> a, Vector<Real<T>> d,
                              Vector<Real<T>> e) {
#pragma nounroll
  for (Offset step_number = 0; a.cols > 0 && a.rows > 0; ++step_number) {
    const Reflection<T> step = generate_reflector(group, a.column(0));
    if (group.rank() == 0) {
      (step_number % 2 == 0 ? d : e)[step_number / 2] = real_part(step.beta);
      a(0, 0) = by_parts(step.h.tau);
    }
    const Matrix<T> rest = a.block(0, 1, a.rows, a.cols - 1);
    step.h.adjoint().apply(group, rest);
    a = rest.transposed();
  }
}

// u and v become the products of the left and right reflectors, but for v's first row. If one of
// them overwrites a, it is formed last.
template <ThreadGroup Group, class T>
__device__ void form_bases(const Group &group, Matrix<T> a, Matrix<T> u, Matrix<T> v) {
  const Int n = a.cols;
#pragma nounroll
  for (int step_number = 0; step_number < 2; ++step_number) {
    const bool is_left = (step_number == 0) == (v.data == a.data);
    if ((is_left ? u : v).rows == 0)
      continue;
    if (is_left) {
      for_each_element(group, lower_triangle(a), [&](Offset i, Offset j) { u(i, j) = a(i, j); });
      group.sync();
    } else {
      shift_reflectors(group, a.transposed(), v);
    }
    const Matrix<T> q = is_left ? u : v.block(1, 1, n - 1, n - 1);
    accumulate_reflectors<Group, T>(group, q, q.diagonal().part(0, is_left ? n : n - 1));
  }
}

} // namespace mgpu::svd_impl
