#pragma once

#include "kernels/blas/triangular/triangle_by_lanes.hpp"
#include "kernels/lapack/inverse/inverse_thread.hpp"
#include "kernels/operation/steps.hpp"

namespace mgpu {
namespace inverse_impl {

constexpr Int block_order = 32;

// The products of two triangles, for each block on the diagonal and the panels beside it. One call
// serves both sides, since each is inlined.
template <ThreadGroup Group, class T>
__device__ void multiply_panels(const Group &group, Band<const T> u, Matrix<T> row, Band<const T> l,
                                Matrix<T> column) {
#pragma nounroll
  for (int side = 0; side < 2; ++side)
    TriangleByLanes<T>(FullWaves(group), side == 0 ? u : l.transposed())
        .multiply(side == 0 ? row : column.transposed());
}

// The steps of InvertTriangle's body for a lower triangle, in blocks. The elements under the
// finished blocks have the wrong sign until their row's turn.
template <ThreadGroup Group, class T>
__device__ void invert_by_blocks(const Group &group, Matrix<T> a, bool is_unit) {
  const FullWaves waves(group);
#pragma nounroll
  for (Int first = 0; first < a.rows; first += block_order) {
    const Int count = min(block_order, a.rows - first), next = first + count;
    const Matrix<T> corner = a.block(first, first, count, count);
    const Matrix<T> row = a.block(first, 0, count, first);
    const Matrix<T> column = a.block(next, first, a.rows - next, count);
    const Band<const T> l{corner, unbounded, 0, is_unit};
    const TriangleByLanes<T> triangle(waves, l);
    triangle.solve(row);
    triangle.template overwrite<true>(
        group, [](int i, Offset j) { return T(i == j ? 1 : 0); },
        [&](int i, Offset j, T x) {
          if (i > j || (i == j && !is_unit))
            corner(i, j) = by_parts(x);
        });
    run(group, subtract_product<T>(column, row, a.block(next, 0, column.rows, first)));
    for_each_element(group, whole(row), [&](Offset i, Offset j) { row(i, j) = -row(i, j); });
    TriangleByLanes<T>(waves, l.transposed()).multiply(column.transposed());
    group.sync();
  }
}

// The steps of MultiplyTriangles' body, in blocks.
template <ThreadGroup Group, class T>
__device__ void multiply_by_blocks(const Group &group, const MultiplyTriangles<T> &op) {
  const Matrix<T> a = op.a;
#pragma nounroll
  for (Int first = 0; first < a.rows; first += block_order) {
    const Int count = min(block_order, a.rows - first);
    const Matrix<T> corner = a.block(first, first, count, count),
                    leading = a.block(0, 0, first, first);
    const Matrix<T> row = a.block(first, 0, count, first);
    const Matrix<T> column = a.block(0, first, op.is_hermitian ? 0 : first, count);
    const Band<const T> l{corner, unbounded, 0, !op.is_hermitian};
    const Band<const T> u = op.is_hermitian ? l.adjoint() : upper_triangle(corner);
    if (op.is_hermitian)
      run(group, Syrk<T>{T(1), row.adjoint(), row.adjoint(), T(1), lower_triangle(leading),
                         Symmetry::hermitian});
    else
      run(group, Gemm<T>{T(1), column, row, T(1), leading});
    multiply_panels<Group, T>(group, u, row, l, column);
    TriangleByLanes<T>(FullWaves(group), u)
        .template overwrite<false>(
            group,
            [&](int i, Offset j) {
              return i < j ? T(0) : i == j && l.unit ? T(1) : by_parts(corner(i, j));
            },
            [&](int i, Offset j, T x) {
              if (!op.is_hermitian || i >= j)
                corner(i, j) = select(op.is_hermitian && i == j, T(real_part(x)), x);
            });
  }
}

} // namespace inverse_impl

template <ThreadGroup Group, class T>
__device__ Int compute(const Group &group, const FindZero<T> &op) {
  Int first = unbounded;
  for_each_index(group, 0, op.x.size,
                 [&](Offset i) { first = op.x[i] == T(0) ? min(first, Int(i) + 1) : first; });
  first = group.reduce(first, [](Int a, Int b) { return min(a, b); });
  group.sync();
  return first == unbounded ? 0 : first;
}

template <class T>
  requires(register_order<T> > 0)
__device__ Int compute(const Thread &thread, const Getri<T> &op) {
  if (!thread.reference && !op.lu.empty() && is_known_to_fit_registers<T>(op.lu.rows))
    return inverse_impl::invert_in_registers<register_order<T>>(op);
  return compute_steps(thread, op);
}

// Forward substitution on the identity. Done on the transpose, it makes X A - I small, as in
// LAPACK.
template <ThreadGroup Group, class T>
__device__ Int compute(const Group &group, const InvertTriangle<T> &op) {
  const Matrix<T> transposed = op.a.matrix.transposed();
  const Matrix<T> a = op.a.is_lower() ? transposed.reversed() : transposed;
  if constexpr (GroupOfLanes<Group>)
    if (!FullWaves(group).empty())
      return inverse_impl::invert_by_blocks(group, a, op.a.unit), 0;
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
  if constexpr (GroupOfLanes<Group>)
    if (!FullWaves(group).empty())
      return inverse_impl::multiply_by_blocks(group, op), 0;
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
