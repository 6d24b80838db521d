// The estimate of the 1-norm of an inverse by Hager and Higham (ACM TOMS 14, 1988). Each step looks
// at the last solution, and leaves the next right-hand side in its place.
#pragma once

#include "kernels/groups/argmax.hpp"
#include "kernels/lapack/condition/condition.hpp"
#include "kernels/numerics/lengths.hpp"

namespace mgpu::condition_impl {

// A thread's elements of a vector, which the group deals out in turn.
template <ThreadGroup Group, class T, class Visit>
__device__ void for_each_own(const Group &group, Int size, Vector<T> own, Visit visit) {
  for (Int slot = 0, i = group.rank(); i < size; ++slot, i += group.size())
    visit(i, own[slot]);
}

template <ThreadGroup Group, class T>
__device__ Real<T> one_norm(const Group &group, Band<const T> a) {
  Real<T> largest = 0;
  for_each_line(
      group, a.cols(), prefers_wave_per_line(group, a.cols(), a.rows(), a.matrix.row_stride),
      [&](const auto &part, Int j) {
        const auto add = [&](Real<T> sum, Offset i) {
          return sum + (i == j && a.unit ? 1 : modulus(by_parts(a.matrix(i, j))));
        };
        largest =
            larger(largest, fold<4>(part, a.first_row(j), a.end_row(j), Real<T>(0), add, plus));
      });
  return group.reduce(largest, larger);
}

// Netlib's solves leave no negative zero, and both searches should take the same path.
template <class T> __device__ T sign_of(T x) { return select(x == T(0), T(1), direction(x)); }

template <class R> struct Estimator {
  static constexpr int steps = 11;
  R norm;
  R alternating = 0, climbed = 0; // the estimates from a fixed vector, and from the search
  Int column = -1;

  static constexpr bool solves_adjoint(int step) { return step >= 2 && step % 2 == 0; }

  // Returns whether the estimate is final.
  template <ThreadGroup Group, class T>
  __device__ bool advance(const Group &group, int step, Int n, Vector<T> own) {
    const auto set = [&](auto value) {
      for_each_own(group, n, own, [&](Int i, T &x) { x = value(i, by_parts(x)) * scale(); });
      return false;
    };
    if (step == 0)
      return !(norm > 0) || set([&](Int i, T) {
        return T((i % 2 == 0 ? 1 : -1) * (1 + R(i) / R(max(n - 1, 1))));
      });
    R sum = 0, at_column = 0;
    ArgmaxCandidate<R> best;
    for_each_own(group, n, own, [&](Int i, const T &x) {
      const R size = modulus(by_parts(x));
      sum += size;
      at_column = i == column ? size : at_column;
      best = best.or_better({size, i});
    });
    sum = group.reduce(sum, plus);
    if (!is_finite(sum)) {
      climbed = __builtin_inff();
      return true;
    }
    if (step == 1) {
      alternating = 2 * sum / (3 * R(n));
      return set([&](Int, T) { return T(1 / R(n)); });
    }
    if (step % 2 == 0) {
      const bool has_grown = sum > climbed;
      climbed = max(climbed, sum);
      return !has_grown || step + 1 == steps || set([](Int, T x) { return sign_of(x); });
    }
    best = argmax(group, best);
    const bool stays = group.reduce(at_column, larger) == best.magnitude;
    column = best.index;
    return stays || set([&](Int i, T) { return T(i == column ? 1 : 0); });
  }

  __device__ R reciprocal() const {
    const R estimate = max(alternating, climbed);
    return norm > 0 && estimate > 0 ? scale() / norm / estimate : 0;
  }

private:
  // Keeps both the right-hand sides and the solutions far from the ends of the range.
  __device__ R scale() const { return square_root(min(norm, Limits<R>::largest)); }
};

} // namespace mgpu::condition_impl
