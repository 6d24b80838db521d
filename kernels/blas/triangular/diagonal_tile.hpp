// A block's work on the diagonal in TriangleTiles: a small lower triangle and a tile of b, both in
// shared memory.
#pragma once

#include "kernels/blas/triangular/tile_copy.hpp"
#include "kernels/groups/grid.hpp"
#include "kernels/numerics/branch_free.hpp"

namespace mgpu::triangular_impl {

// The triangle is taken in panels of a few columns. A thread holds the panel's rows of one column
// of b in registers, and shares the rows below with the other threads of that column.
template <class T, int Order, int Threads> class DiagonalTile {
public:
  static constexpr int panel = is_complex<T> ? 4 : 8, pitch = Order + 1;

  struct alignas(16) Shared {
    T panels[Order * (Order + panel) / 2]; // each by rows, from its diagonal down
    T b[Order][pitch];
    Divisor<T> divisors[Order];
  };

  // What b holds beyond `rows` and `cols` does not reach the result.
  __device__ DiagonalTile(Shared &shared, int rows, int cols)
      : shared_(shared), rows_(rows), width_(power_of_two_for(cols, Order)),
        col_(target::block_rank() & (width_ - 1)),
        part_(target::block_rank() >> __builtin_ctz(width_)) {}

  // Ends with a barrier.
  template <bool ByColumns>
  __device__ void load_triangle(Matrix<const T> a, bool is_unit, bool divides) const {
    const int thread = target::block_rank();
    TileCopy<Order, Threads, ByColumns>::load(
        a, padded_rows(), padded_rows(),
        [&](int i, int k) { return i < rows_ && k + int(is_unit) <= i; },
        [&](int i, int k, T value) {
          if (k <= i)
            element(i, k) = a.as_read(value);
        });
    target::block_barrier();
    if (!divides)
      return;
    if (thread < padded_rows())
      shared_.divisors[thread] =
          Divisor<T>::of(thread < rows_ ? by_parts(element(thread, thread)) : T(1));
    target::block_barrier();
  }

  // b = inverse(triangle) * b
  __device__ void solve(bool is_unit) const {
#pragma nounroll
    for (int first = 0; first < rows_; first += panel) {
      T x[panel];
      read_column(first, x);
#pragma unroll
      for (int k = 0; k < panel; ++k) {
        x[k] = select(is_unit, x[k], shared_.divisors[first + k](x[k]));
#pragma unroll
        for (int i = k + 1; i < panel; ++i)
          x[i] = multiply_add(-panel_row(first, first + i)[k], x[k], x[i]);
      }
      update_below<true>(first, x);
      target::block_barrier();
      write_column(first, x);
    }
    target::block_barrier();
  }

  // b = triangle * b
  __device__ void multiply(bool is_unit) const {
#pragma nounroll
    for (int first = padded_rows() - panel; first >= 0; first -= panel) {
      T x[panel];
      read_column(first, x);
      update_below<false>(first, x);
#pragma unroll
      for (int i = panel - 1; i >= 0; --i) {
        const T *row = panel_row(first, first + i);
        x[i] = select(is_unit, x[i], row[i] * x[i]);
#pragma unroll
        for (int k = 0; k < i; ++k)
          x[i] = multiply_add(row[k], x[k], x[i]);
      }
      target::block_barrier();
      write_column(first, x);
      target::block_barrier();
    }
  }

  // Replaces b's upper trapezoid by the transpose of its Cholesky factor, and returns the number of
  // positive pivots. Every thread factors the panel's corner, which spares a barrier for each
  // column.
  __device__ int factor() const {
    int good = rows_;
#pragma nounroll
    for (int first = 0; first < good; first += panel) {
      T corner[panel][panel], x[panel];
      read_column(first, x);
#pragma unroll
      for (int i = 0; i < panel; ++i)
#pragma unroll
        for (int j = i; j < panel; ++j)
          corner[i][j] = by_parts(shared_.b[first + i][first + j]);
#pragma unroll
      for (int k = 0; k < panel; ++k) {
        const Real<T> pivot = real_part(corner[k][k]);
        const auto [root, inverse] = RootAndInverse<Real<T>>::of(pivot);
        good = pivot > 0 ? good : min(good, first + k);
        x[k] = select(col_ == first + k, T(pivot > 0 ? root : pivot), x[k] * inverse);
#pragma unroll
        for (int j = k + 1; j < panel; ++j)
          corner[k][j] = corner[k][j] * inverse;
#pragma unroll
        for (int i = k + 1; i < panel; ++i) {
          const T multiplier = -conjugate(corner[k][i]);
          x[i] = multiply_add(multiplier, x[k], x[i]);
#pragma unroll
          for (int j = i; j < panel; ++j)
            corner[i][j] = multiply_add(multiplier, corner[k][j], corner[i][j]);
        }
      }
      if (part_ == 0 && col_ >= first)
#pragma unroll
        for (int k = 0; k < panel; ++k)
          panel_row(first, col_)[k] = conjugate(x[k]);
      target::block_barrier();
      write_column(first, x);
      update_below<true>(first, x);
      target::block_barrier();
    }
    return good;
  }

private:
  __device__ int padded_rows() const { return (rows_ + panel - 1) & -panel; }
  __device__ T *panel_row(int first, int i) const {
    return static_cast<T *>(__builtin_assume_aligned(
        shared_.panels + first * (2 * Order + panel - first) / 2 + (i - first) * panel, 16));
  }
  __device__ T &element(int i, int k) const { return panel_row(k & -panel, i)[k % panel]; }

  MGPU_EARLY_INLINE __device__ void read_column(int first, T (&x)[panel]) const {
#pragma unroll
    for (int k = 0; k < panel; ++k)
      x[k] = by_parts(shared_.b[first + k][col_]);
  }
  MGPU_EARLY_INLINE __device__ void write_column(int first, const T (&x)[panel]) const {
    if (part_ == 0)
#pragma unroll
      for (int k = 0; k < panel; ++k)
        shared_.b[first + k][col_] = by_parts(x[k]);
  }

  // A thread takes several rows at a time, so that their sums overlap.
  template <bool Subtracts>
  MGPU_EARLY_INLINE __device__ void update_below(int first, const T (&x)[panel]) const {
    constexpr int at_once = 4;
    const int step = at_once * (Threads >> __builtin_ctz(width_));
#pragma nounroll
    for (int top = first + panel + at_once * part_; top < rows_; top += step) {
      T sums[at_once];
#pragma unroll
      for (int i = 0; i < at_once; ++i) {
        sums[i] = by_parts(shared_.b[top + i][col_]);
        const T *row = panel_row(first, top + i);
#pragma unroll
        for (int k = 0; k < panel; ++k)
          sums[i] = multiply_add(Subtracts ? -row[k] : by_parts(row[k]), x[k], sums[i]);
      }
#pragma unroll
      for (int i = 0; i < at_once; ++i)
        shared_.b[top + i][col_] = by_parts(sums[i]);
    }
  }

  Shared &shared_;
  int rows_, width_, col_, part_;
};

} // namespace mgpu::triangular_impl
