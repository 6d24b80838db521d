// Eigenvectors of a real symmetric tridiagonal matrix, whose largest element is near 1, from their
// values. All vectors are iterated together, and made orthogonal after each step.
#pragma once

#include "kernels/numerics/lengths.hpp"

namespace mgpu::selected_impl {

// Gaussian elimination with partial pivoting on the matrix less a shift. There is no room for the
// factor, so the back substitution computes it again for each run of rows.
template <class R> struct ShiftedTridiagonal {
  Vector<const R> d, e;
  R shift;

  __device__ void solve(Vector<R> x) const {
    const Int n = d.size;
    Elimination forward(*this);
    for (Int k = 0; k + 1 < n; ++k) {
      const Row row = forward.step(k);
      swap_if(row.swaps, x[k], x[k + 1]);
      x[k + 1] -= row.multiplier * x[k];
    }
    R next = 0, after = 0;
    for (Int first = (n - 1) / run * run; first >= 0; first -= run) {
      Elimination again(*this);
      for (Int k = 0; k < first; ++k)
        again.step(k);
      Row rows[run];
#pragma unroll
      for (int k = 0; k < run; ++k)
        rows[k] = again.step(min(first + k, n - 1));
      R largest = 0;
#pragma unroll
      for (int k = run - 1; k >= 0; --k)
        if (first + k < n) {
          const R own =
              (x[first + k] - rows[k].beside * next - rows[k].fill * after) / rows[k].pivot;
          after = next;
          x[first + k] = next = own;
          largest = max(largest, abs1(own));
        }
      if (largest > 1 / epsilon) {
        for (Int i = 0; i < n; ++i)
          x[i] /= largest;
        next /= largest;
        after /= largest;
      }
    }
  }

private:
  static constexpr R epsilon = Limits<R>::epsilon;
  // A run can grow by 1 / epsilon in each row, and must not overflow.
  static constexpr int run = sizeof(R) == 4 ? 4 : 8;

  struct Row {
    R pivot, beside, fill, multiplier;
    bool swaps;
  };
  struct Elimination {
    const ShiftedTridiagonal &matrix;
    R diagonal, beside;

    __device__ explicit Elimination(const ShiftedTridiagonal &of)
        : matrix(of), diagonal(of.d[0] - of.shift), beside(of.e.empty() ? 0 : of.e[0]) {}

    __device__ Row step(Int k) {
      const Vector<const R> e = matrix.e;
      const R own = direction(diagonal) * max(abs1(diagonal), epsilon);
      const R below = k < e.size ? e[k] : 0, next = k < e.size ? matrix.d[k + 1] - matrix.shift : 0;
      const R fill = k + 1 < e.size ? e[k + 1] : 0;
      const bool swaps = abs1(below) > abs1(own);
      const R multiplier = (swaps ? own : below) / (swaps ? below : own);
      const Row row{swaps ? below : own, swaps ? next : beside, swaps ? fill : 0, multiplier,
                    swaps};
      diagonal = (swaps ? beside : next) - multiplier * row.beside;
      beside = (swaps ? 0 : fill) - multiplier * row.fill;
      return row;
    }
  };
};

// Gram and Schmidt's, twice over.
template <ThreadGroup Group, class R>
__device__ void orthonormalise(const Group &group, Matrix<R> z) {
  for (Offset step = 0; step < 2 * Offset(z.cols); ++step) {
    const auto k = Int(step % z.cols);
    const R norm = sum_of_squares<Group, R>(group, z.column(k)).root();
    for_each_index(group, 0, z.rows,
                   [&](Offset i) { z(i, k) = norm == 0 ? R(i == k) : z(i, k) / norm; });
    group.sync();
    const Int later = z.cols - k - 1;
    for_each_line(group, later, prefers_wave_per_line(group, later, z.rows, z.row_stride),
                  [&](const auto &part, Int j) {
                    const Vector<R> x = z.column(k + 1 + j);
                    const R overlap = fold(
                        part, 0, x.size, R(0),
                        [&](R sum, Offset i) { return sum + z(i, k) * x[i]; }, plus);
                    for_each_index(part, 0, x.size, [&](Offset i) { x[i] -= overlap * z(i, k); });
                  });
  }
}

template <class R> struct InverseIteration {
  Vector<const R> d, e, values;
  Matrix<R> z;

  // In units of the rounding errors that a vector must have.
  __device__ R residual(Int k) const {
    R squares = 0;
    for (Int i = 0; i < d.size; ++i) {
      const R beside = (i > 0 ? e[i - 1] * z(i - 1, k) : 0) + (i < e.size ? e[i] * z(i + 1, k) : 0);
      const R error = (d[i] - values[k]) * z(i, k) + beside;
      squares += error * error;
    }
    return square_root(squares) / (R(d.size + 4) * Limits<R>::epsilon);
  }
  __device__ bool has_failed(Int k) const { return !(residual(k) <= 8); }

  template <ThreadGroup Group> __device__ void run(const Group &group) const {
    for_each_element(group, z.rows, z.cols, [&](Offset i, Offset k) {
      uint32_t bits = uint32_t(i + 1) * 0x9e3779b1U ^ uint32_t(k + 1) * 0x85ebca6bU;
      bits = (bits ^ bits >> 15U) * 0x2c1b3c6dU;
      z(i, k) = R(int32_t(bits ^ bits >> 13U)) * R(0x1p-31);
    });
    group.sync();
    for (int step = 0; step < 8; ++step) {
      for_each_index(group, 0, z.cols, [&](Offset k) {
        ShiftedTridiagonal<R>{d, e, shift_of(Int(k))}.solve(z.column(k));
      });
      group.sync();
      orthonormalise(group, z);
      R worst = 0;
      for_each_index(group, 0, z.cols, [&](Offset k) { worst = larger(worst, residual(Int(k))); });
      worst = group.reduce(worst, larger);
      group.sync();
      if (step > 0 && worst <= R(0.5))
        return;
    }
  }

private:
  // The shifts of a cluster stand apart, or each solve would bring out the same few directions.
  __device__ R shift_of(Int k) const {
    R shift = values[0];
    for (Int j = 1; j <= k; ++j)
      shift = max(values[j], shift + Limits<R>::epsilon);
    return shift;
  }
};

} // namespace mgpu::selected_impl
