// A root of the secular equation 1 / rho + sum of weight_i^2 / (pole_i - x) = 0, for rho > 0. Root
// q lies between the poles q and q + 1. It is kept as an offset from the nearer of them, so that
// its distance from every pole has full relative accuracy.
//
// Each step solves a model with two poles: Li's middle way, or the one with the nearer pole's true
// weight (LAPACK Working Note 89). A bracket, and bisection where those stall, bound the steps.
#pragma once

#include "kernels/groups/loops.hpp"
#include "kernels/groups/segment.hpp"

namespace mgpu::tridiagonal_eigen_impl {

template <class R> struct Root {
  R origin, offset;

  constexpr R below(R pole) const { return pole - origin - offset; }
};

// The poles ascend, and the squares of the weights add up to about 1 at most.
template <class R> struct SecularEquation {
  const R *poles, *weights;
  Int count;
  R rho;

  // All segments of a wave call together. One without a root passes a q of `count` or more.
  __device__ Root<R> solve(const Segment &segment, Int q) const {
    const bool has_root = q < count, is_last = q + 1 >= count;
    const R gap = is_last ? 4 * rho : poles[q + 1] - poles[q];
    Side side{has_root ? poles[q] : 0, 1, has_root ? count : 0};
    R x = gap / 2, high = x;
    Sums sums = evaluate(segment, side, x);
    if (!is_last && sums.value() < 0) { // mirrored, the same point is as far from the other pole
      side = {poles[q + 1], -1, count};
      sums = {-sums.constant, -sums.far, -sums.near, sums.far_slope, sums.near_slope};
    }
    const R weight = has_root ? weights[side.sign > 0 ? q : q + 1] : 1, square = weight * weight;
    const R behind = has_root && q > 0 ? poles[q] - poles[q - 1] : 1;
    R low = square / (1 / rho + 2 / gap) / 2, earlier = Limits<R>::largest;
    bool is_done = !has_root;
    int stalls = 0;
#pragma nounroll
    for (int step = 0; step < most_steps; ++step) {
      const R value = sums.value();
      low = value < 0 ? x : low;
      high = value < 0 ? high : x;
      is_done =
          is_done || abs1(value) <= sums.rounding_error(x) || high - low <= 4 * epsilon * high;
      if (target::vote_all(is_done))
        break;
      stalls += abs1(value) > earlier / 4 ? 1 : 0;
      earlier = abs1(value);
      const R guess = is_last           ? last_root(sums, x, behind, square)
                      : stalls % 3 == 0 ? middle_way(sums, x, gap)
                                        : fixed_weight(sums, x, gap, square);
      const bool bisects = stalls % 3 == 2 || !(low < guess && guess < high);
      stalls += stalls % 3 == 2 ? 1 : 0;
      x = is_done ? x : bisects ? square_root(low) * square_root(high) : guess;
      side.count = is_done ? 0 : side.count;
      sums = evaluate(segment, side, x);
    }
    return {side.origin, side.sign * x};
  }

private:
  static constexpr R epsilon = Limits<R>::epsilon;
  // A step gains two bits of the value, or is one of three that halve the bracket's exponents.
  static constexpr int most_steps = 400;

  // Distances count from `origin` in the direction of `sign`, so that the root's is positive.
  struct Side {
    R origin, sign;
    Int count;
  };

  // The near terms are those of the origin and the poles behind it, and are negative.
  struct Sums {
    R constant, near, far, near_slope, far_slope;

    constexpr R value() const { return constant + near + far; }
    __device__ R rounding_error(R x) const {
      return epsilon * (4 * (far - near) + abs1(constant) + x * (near_slope + far_slope) / 2);
    }
  };

  __device__ Sums evaluate(const Segment &segment, Side side, R x) const {
    Sums own = {};
#pragma unroll 2
    for (Int i = segment.rank(); i < side.count; i += segment.size()) {
      const R distance = side.sign * (poles[i] - side.origin) - x, ratio = weights[i] / distance;
      const R term = ratio * weights[i], slope = ratio * ratio;
      own = distance < 0 ? Sums{0, own.near + term, own.far, own.near_slope + slope, own.far_slope}
                         : Sums{0, own.near, own.far + term, own.near_slope, own.far_slope + slope};
    }
    return {side.sign / rho, segment.reduce(own.near, plus), segment.reduce(own.far, plus),
            segment.reduce(own.near_slope, plus), segment.reduce(own.far_slope, plus)};
  }

  // The root in (0, gap) of constant - near / x + far / (gap - x).
  __device__ static R root_of_model(R constant, R near, R far, R gap) {
    const R sum = constant * gap + near + far;
    const R root = square_root(abs1(sum * sum - 4 * constant * near * gap));
    return sum > 0 ? 2 * near * gap / (sum + root) : (sum - root) / (2 * constant);
  }

  __device__ static R middle_way(const Sums &sums, R x, R gap) {
    const R rest = gap - x, near = x * (x * sums.near_slope), far = rest * rest * sums.far_slope;
    const R constant = sums.value() + x * sums.near_slope - rest * sums.far_slope;
    return root_of_model(constant, near, far, gap);
  }

  __device__ static R fixed_weight(const Sums &sums, R x, R gap, R square) {
    const R rest = gap - x, others = sums.value() + square / x;
    const R slope = max<R>(0, sums.near_slope - square / x / x) + sums.far_slope;
    return root_of_model(others - rest * slope, square, rest * rest * slope, gap);
  }

  // The last root has no pole beyond it, so the model's second one is that `behind` the origin.
  __device__ static R last_root(const Sums &sums, R x, R behind, R square) {
    const R reach = x + behind, slope = max<R>(0, sums.near_slope - square / x / x);
    const R constant = sums.value() + square / x + reach * slope;
    const R sum = square + reach * (reach * slope) - constant * behind;
    const R root = square_root(abs1(sum * sum + 4 * constant * square * behind));
    return sum > 0 ? (sum + root) / (2 * constant) : 2 * square * behind / (root - sum);
  }
};

} // namespace mgpu::tridiagonal_eigen_impl
