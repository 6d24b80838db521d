// The rotations of one QR sweep, each of which depends on the one before.
#pragma once

#include "backends/device/inverse_root.hpp"
#include "kernels/groups/full_waves.hpp"
#include "kernels/numerics/scaling.hpp"

namespace mgpu::eigen_impl {

// A Givens rotation, as from lartg: c f + s g = r, and c g - s f = 0.
template <class R> struct Rotation {
  R c, s, r;

  // A sweep spends most of its time here, so ordinary sizes take no root and no division.
  __device__ static Rotation of(R f, R g) {
    const R size = abs1(f) + abs1(g);
    if (g == 0 || !(Limits<R>::smallest_normal <= size && size <= Limits<R>::largest / 16))
        [[unlikely]]
      return by_division(f, g);
    const R scale = inverse_power_of_two(size), x = f * scale, y = g * scale;
    const R squares = x * x + y * y, rough = target::rough_inverse_root(squares);
    const R error = 1 - squares * rough * rough;
    const R inverse = (rough + rough * error * (R(0.5) + R(0.375) * error)) * scale;
    const R c = f * inverse, s = g * inverse;
    return {c, s, c * f + s * g};
  }

private:
  __device__ static Rotation by_division(R f, R g) {
    const Scale<R> scale = Scale<R>::for_squares(max(abs1(f), abs1(g)));
    if (g == 0)
      return {1, 0, f};
    const R x = f * scale.in, y = g * scale.in, size = square_root(x * x + y * y);
    // After scaling down, the smaller input may have underflowed, so the unscaled ones are divided.
    // After scaling up, only the scaled length has full precision.
    const bool is_large = scale.in < 1;
    const R divisor = is_large ? size * scale.out : size;
    return {(is_large ? f : x) / divisor, (is_large ? g : y) / divisor, size * scale.out};
  }
};

// Step k of a sweep rotates columns k and k + 1, and finishes d[k] and e[k - 1].
template <class R> struct SweepStep {
  R diagonal, before;
  Rotation<R> left, right;
};

// The threads compute the steps redundantly. Where the group has full waves, each lane keeps one
// step, so that a barrier and a pass over a row of the vectors serve a wave's worth of them.
template <ThreadGroup Group> class RotationChain {
public:
  __device__ explicit RotationChain(const Group &group)
      : group_(group), waves_(group), has_lanes_(GroupOfLanes<Group> && !waves_.empty()) {}

  // Calls step(k) for each element of t.e in turn. Only the first wave is sure to.
  template <class Form, class Step> __device__ void run(const Form &t, Step step) const {
    const int lanes = has_lanes_ ? target::wave_size() : 1, lane = group_.rank() & (lanes - 1);
    const bool works = (!has_lanes_ || waves_.has_caller()) &&
                       group_.rank() - lane < max<Int>(1, max(t.left.rows, t.right.rows));
#pragma nounroll
    for (Int first = 0; first < t.e.size; first += lanes) {
      const int count = has_lanes_ ? int(min<Int>(lanes, t.e.size - first)) : 1;
      SweepStep<typename Form::R> own = {};
#pragma nounroll
      for (int k = 0; k < count && works; ++k)
        if (const auto made = step(first + k); k == lane)
          own = made;
      group_.sync();
      if (const Int k = first + lane; group_.rank() < count) {
        t.d[k] = own.diagonal;
        if (k > 0)
          t.e[k - 1] = own.before;
      }
      if (works) {
        rotate(t.left.block(0, first, t.left.rows, count + 1), own.left);
        rotate(t.right.block(0, first, t.right.rows, count + 1), own.right);
      }
    }
  }

private:
  template <class T> __device__ void rotate(Matrix<T> z, Rotation<Real<T>> own) const {
    if (has_lanes_)
      return rotate_by_lanes(z, own);
    for_each_index(group_, 0, z.rows, [&](Offset i) {
      const T x = by_parts(z(i, 0)), y = by_parts(z(i, 1));
      z(i, 0) = x * own.c + y * own.s;
      z(i, 1) = y * own.c - x * own.s;
    });
  }

  // Lane k has the rotation of columns k and k + 1. The one in between stays in a register.
  template <class T> __device__ void rotate_by_lanes(Matrix<T> z, Rotation<Real<T>> own) const {
    const Wave wave = waves_.wave();
#pragma nounroll
    for (Offset top = waves_.rank - wave.rank(); top < z.rows; top += waves_.size) {
      const bool has_row = top + wave.rank() < z.rows;
      const Vector<T> row = z.row(has_row ? top + wave.rank() : top);
      const int count = int(z.cols) - 1;
      T x = has_row ? by_parts(row[0]) : T(0);
      // A load that followed a store to its line of the cache would wait for the next level.
      // With 16 loads ahead, AMD's batch of sgesvd would spill.
      constexpr int ahead = min<int>(target::ample_registers ? 16 : 8, 64 / sizeof(T));
      read_ahead<ahead, int>(
          0, count, 1, [&](int k) { return has_row ? by_parts(row[k + 1]) : T(0); },
          [&](int k, const T &y) {
            if (k >= count)
              return;
            const Real<T> c = wave.read_lane(own.c, k), s = wave.read_lane(own.s, k);
            if (has_row)
              row[k] = x * c + y * s;
            x = y * c - x * s;
          });
      if (has_row)
        row[count] = by_parts(x);
    }
  }

  const Group &group_;
  FullWaves waves_;
  bool has_lanes_;
};

} // namespace mgpu::eigen_impl
