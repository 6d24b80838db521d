#pragma once

#include "kernels/groups/loops.hpp"
#include "kernels/lapack/inverse/inverse.hpp"

namespace mgpu {

template <ThreadGroup Group, class T>
__device__ Int compute(const Group &group, const FindZero<T> &op) {
  Int first = unbounded;
  for_each_index(group, 0, op.x.size,
                 [&](Offset i) { first = op.x[i] == T(0) ? min(first, Int(i) + 1) : first; });
  first = group.reduce(first, [](Int a, Int b) { return min(a, b); });
  group.sync();
  return first == unbounded ? 0 : first;
}

// Forward substitution on the identity. Done on the transpose, it makes X A - I small, as in
// LAPACK.
template <ThreadGroup Group, class T>
__device__ Int compute(const Group &group, const InvertTriangle<T> &op) {
  const Matrix<T> transposed = op.a.matrix.transposed();
  const Matrix<T> a = op.a.is_lower() ? transposed.reversed() : transposed;
  for (Int k = 0; k < a.rows; ++k) {
    const T inverse = op.a.unit ? T(1) : divide(T(1), a(k, k));
    if (!op.a.unit)
      for_each_index(group, 0, k, [&](Offset j) { a(k, j) = a(k, j) * inverse; });
    group.sync();
    const Matrix<T> done = a.block(k + 1, 0, a.rows - k - 1, k + 1);
    for_each_element(group, done.rows, k, [&](Offset i, Offset j) {
      done(i, j) = multiply_add(-done(i, k), a(k, j), done(i, j));
    });
    group.sync();
    for_each_index(group, 0, done.rows, [&](Offset i) { done(i, k) = -done(i, k) * inverse; });
    if (!op.a.unit && group.rank() == 0)
      a(k, k) = by_parts(inverse);
    group.sync();
  }
  return 0;
}

// Column k of U times row k of L adds to the leading block, whose own factors are used up.
template <ThreadGroup Group, class T>
__device__ Int compute(const Group &group, const MultiplyTriangles<T> &op) {
  const Matrix<T> a = op.a;
  const Matrix<T> u = op.is_hermitian ? a.adjoint() : a;
  for (Int k = 0; k < a.rows; ++k) {
    const T corner = u.value(k, k);
    const Band<T> leading{a.block(0, 0, k, k), unbounded, op.is_hermitian ? 0 : unbounded};
    for_each_element(group, leading, [&](Offset i, Offset j) {
      const T sum = multiply_add(u.value(i, k), a(k, j), a(i, j));
      a(i, j) = select(op.is_hermitian && i == j, T(real_part(sum)), sum);
    });
    group.sync();
    for_each_index(group, 0, k, [&](Offset j) { a(k, j) = corner * a(k, j); });
    if (op.is_hermitian && group.rank() == 0)
      a(k, k) = T(real_part(corner * conjugate(corner)));
    group.sync();
  }
  return 0;
}

} // namespace mgpu
