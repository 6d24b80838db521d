// geev by a group, in place: balancing, a reduction to Hessenberg form, the QR iteration, and back
// substitution.
#pragma once

#include "kernels/lapack/general_eigen/balance.hpp"
#include "kernels/lapack/general_eigen/vectors.hpp"

namespace mgpu {
namespace geev_impl {

// The bases take each reflector at once, so none is kept.
template <ThreadGroup Group, class T>
__device__ void reduce_to_hessenberg(const Group &group, const Geev<T> &op) {
  const Int n = op.a.rows;
  for (Int next = 1; next + 1 < n; ++next) {
    const Vector<T> x = op.a.column(next - 1).from(next);
    const Reflection<T> step = generate_reflector(group, x);
#pragma nounroll
    for (int turn = 0; turn < 4; ++turn) {
      const Matrix<T> c =
          turn == 0 ? op.a.block(0, next, n, n - next)
                    : either(turn == 1, op.a, either(turn == 2, op.left, op.right)).transposed();
      const Reflector<T> h =
          turn == 0 ? step.h.adjoint() : Reflector<T>{x.conjugates(), step.h.tau};
      h.apply(group, c.block(next, 0, n - next, c.cols));
    }
    for_each_index(group, 0, x.size, [&](Offset i) { x[i] = select(i == 0, step.beta, T(0)); });
  }
  group.sync();
}

} // namespace geev_impl

template <ThreadGroup Group, class T>
__device__ Int compute(const Group &group, const Geev<T> &op) {
  using namespace geev_impl;
  const Real<T> factor = prepare(group, op);
  if (!is_finite(factor))
    return op.a.rows;
  reduce_to_hessenberg(group, op);
  const SchurProblem<T> schur{op.a, op.left, op.right};
  const Int info = schur.iterate(group);
  schur.read_values(group, op.real, op.imaginary);
  group.sync();
  const Matrix<T> none = op.a.block(0, 0, 0, 0);
  const Geev<T> found{op.a, op.real, op.imaginary, either(info == 0, op.left, none),
                      either(info == 0, op.right, none)};
#pragma nounroll
  for (int side = 0; side < 2; ++side)
    if (const Matrix<T> basis = either(side == 0, found.left, found.right); !basis.empty()) {
      const auto vectors =
          TriangularVectors<T>::of(op, side == 0, side == 0 ? op.a.reversed() : op.a.transposed());
      vectors.solve_all(group);
      vectors.multiply(group, basis);
    }
  finish(group, found, factor);
  return info;
}

} // namespace mgpu
