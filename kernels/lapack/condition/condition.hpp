#pragma once

#include "kernels/auxiliary/lange.hpp"

namespace mgpu {

// LAPACKE's info for workspace that it cannot get.
constexpr Int out_of_workspace = -1010;

// Estimates the reciprocal of the condition number of a = left right in the 1-norm, which is 0 if
// that overflows. Every thread of a group writes it.
template <class T> struct Condition {
  Band<const T> left, right; // triangles. If `right` is empty, a is `left`.
  Real<T> norm;              // of a, unless that is a triangle
  Real<T> *reciprocal;
  Vector<T> workspace; // for a group: as many elements as the order, or none

  // The infinity norm is the 1-norm of the adjoint.
  constexpr Condition in(Norm kind) const {
    if (kind != Norm::infinity)
      return *this;
    return {(right.empty() ? left : right).adjoint(), right.empty() ? right : left.adjoint(), norm,
            reciprocal, workspace};
  }
  // The triangle of the first or second solve with a, or with its adjoint.
  constexpr Band<const T> factor(int turn, bool of_adjoint) const {
    return of_adjoint ? (turn == 0 ? right : left).adjoint() : turn == 0 ? left : right;
  }
};

} // namespace mgpu
