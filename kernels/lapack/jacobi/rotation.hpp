// What the Jacobi methods share: the rotation, and the order of the pairs.
#pragma once

#include "kernels/numerics/lengths.hpp"
#include "kernels/numerics/scaling.hpp"

namespace mgpu::jacobi_impl {

constexpr int most_sweeps = 40;

// Subnormal elements get no rotation. So a matrix is lifted by 1 / epsilon where it has the room,
// and a block near underflow keeps its digits.
template <class R> __device__ Scale<R> scale_for_rotations(R size) {
  const R lifted = min(size / Limits<R>::epsilon, SafeRange<R>::high / 4);
  return scale_into_range(size, max(lifted, SafeRange<R>::spectral_low));
}

// The columns of J = [c, s; -conjugate(s), c] are the eigenvectors of the Hermitian matrix [first,
// above; conjugate(above), second]. Its eigenvalues are first - moved and second + moved.
template <class T> struct JacobiRotation {
  using R = Real<T>;
  T s = T(0);
  R c = 1, moved = 0;

  __device__ static JacobiRotation of(R first, T above, R second) {
    const R size = modulus(above);
    if (size == 0)
      return {};
    const R gap = (second - first) / 2;
    const R tangent = size / (gap + direction(gap) * length(gap, size));
    const R c = 1 / square_root(1 + tangent * tangent);
    return {direction(above) * (tangent * c), c, tangent * size};
  }

  // (x, y) = (x, y) J
  __device__ void apply(T &x, T &y) const {
    const T old_x = by_parts(x), old_y = by_parts(y);
    x = multiply_add(-conjugate(s), old_y, old_x * c);
    y = multiply_add(s, old_x, old_y * c);
  }
  // The column (x, y) is multiplied by adjoint(J).
  __device__ void apply_adjoint(T &x, T &y) const {
    JacobiRotation{conjugate(s), c, moved}.apply(x, y);
  }

  // For the two-sided method, which sets `above` to 0 in any case. Within a cluster, a negligible
  // element would give a large angle, and so stir up those that the sweep has passed.
  __device__ static JacobiRotation unless_negligible(R first, T above, R second) {
    const R floor =
        max(Limits<R>::epsilon * min(abs1(first), abs1(second)), Limits<R>::smallest_normal);
    return of(first, select(abs1(above) <= floor, T(0), above), second);
  }

  // Convergence is quadratic, so a sweep of such rotations leaves only rounding errors, even beside
  // the smaller element of the diagonal.
  __device__ bool is_last(R first, T above, R second) const {
    constexpr R root_of_epsilon = R(sizeof(R) == 4 ? 0x1p-13 : 0x1p-28);
    return (s == T(0) && abs1(above) <= Limits<R>::smallest_normal) ||
           (abs1(above) <= root_of_epsilon * min(abs1(first), abs1(second)) &&
            abs1(s) <= root_of_epsilon);
  }
};

// The inner products of two columns, or of a thread's share of them.
template <class T> struct Gram {
  Real<T> first = 0, second = 0;
  T above = T(0);

  __device__ Gram with(T x, T y) const {
    return {first + real_part(conjugate(x) * x), second + real_part(conjugate(y) * y),
            multiply_add(conjugate(x), y, above)};
  }
  friend constexpr Gram operator+(Gram a, Gram b) {
    return {a.first + b.first, a.second + b.second, a.above + b.above};
  }

  // For a matrix whose largest element is near 1. A column below epsilon^2 counts as zero.
  __device__ bool is_orthogonal(Int length) const {
    using R = Real<T>;
    constexpr R epsilon = Limits<R>::epsilon;
    return min(first, second) <= epsilon * epsilon * epsilon * epsilon ||
           abs1(above) <=
               epsilon * square_root(R(length + 3)) * square_root(first) * square_root(second);
  }
  __device__ JacobiRotation<T> rotation() const {
    return JacobiRotation<T>::of(first, above, second);
  }
};

// A round-robin tournament of an even number of players: each of its players - 1 rounds has
// players / 2 disjoint pairs.
struct Pairing {
  int low, high;

  __device__ Pairing(int players, int round, int pair) {
    const int others = players - 1, up = round + pair, down = round - pair;
    const int one = up >= others ? up - others : up;
    const int other = pair == 0 ? others : down < 0 ? down + others : down;
    low = min(one, other);
    high = max(one, other);
  }
};

constexpr Int even(Int count) { return count + count % 2; }

} // namespace mgpu::jacobi_impl
