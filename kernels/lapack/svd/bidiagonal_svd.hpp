#pragma once

#include "kernels/operation/operation.hpp"

namespace mgpu {

// B = u diag(values) transpose(v), with the values in descending order and times *factor. B is
// finite and upper bidiagonal, and `elements` has its diagonal and superdiagonal by turns. u and v
// may each be empty. Only a whole GPU runs it.
template <class R> struct BidiagonalSvd {
  const R *elements, *factor;
  Vector<R> values;
  Matrix<R> u, v;
};

// Its info is 0 if a step of Newton and Schulz, which squares the distance of this Gram matrix from
// the identity, leaves only rounding errors.
template <class R> struct IsFarFromIdentity {
  Matrix<const R> gram;

  constexpr Offset breadth() const { return Offset(gram.rows) * gram.cols / 4; }
};

} // namespace mgpu
