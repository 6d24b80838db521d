// Reduces a Hermitian band to real tridiagonal form, as in Lang's algorithm (SIAM J. Sci. Comput.
// 14, 1993). Sweep s reflects column s, and chases the first column of the bulge down the band.
// Blocks draw their sweeps by ticket, and stay two steps behind the sweep before.
#pragma once

#include "kernels/groups/grid.hpp"
#include "kernels/groups/segment.hpp"
#include "kernels/numerics/reflector.hpp"

namespace mgpu::reduction_impl {

constexpr int band_width = Segment::widest;

// A step has a square on the diagonal, and the square to its left. A lane has a row of both, and
// each Segment a few columns.
template <class T> struct BulgeChaseKernel {
  using R = Real<T>;
  static constexpr int threads = 256, parts = threads / band_width, each = band_width / parts;

  Matrix<T> a; // its lower half, with room for twice the band
  Vector<R> diagonal, off_diagonal;
  uint32_t *steps_done; // zeroed: the tickets, and then a word for each sweep

  struct Shared {
    T left_sums[parts][band_width], first_column[band_width], sums[parts][band_width];
  };
  static constexpr BlockShape shape(Gpu) { return {threads, sizeof(Shared)}; }

  template <Gpu> __device__ void run() const {
    const Block<threads> block;
    for (uint32_t sweep = 0;;) {
      if (block.rank() == 0)
        sweep = target::fetch_add(steps_done, 1U);
      sweep = block.broadcast(sweep, 0);
      if (sweep + 1 >= uint32_t(a.rows))
        return;
      Held reflector = {};
      uint32_t ahead = sweep == 0 ? ~0U : 0, step = 0;
#pragma nounroll
      for (Offset top = sweep + 1; top < a.rows; top += band_width, ++step) {
        while (block.rank() == 0 && ahead < step + 2)
          ahead = target::load_acquire(steps_done + sweep);
        block.wait();
        take_step(Int(top), step == 0, reflector);
        block.wait();
        if (block.rank() == 0) // the last step also stands for those that do not exist
          target::fetch_add_release(steps_done + sweep + 1, top + band_width < a.rows ? 1 : 2);
      }
    }
  }

private:
  // A reflector's elements for the thread's columns.
  struct Held {
    T v[each], tau;
  };

  __device__ static T sum_of_parts(const T (&sums)[parts][band_width], int i) {
    T sum = by_parts(sums[0][i]);
#pragma unroll
    for (int part = 1; part < parts; ++part)
      sum = sum + sums[part][i];
    return sum;
  }

  // Applies the last reflector from the right, and replaces it by that of the first column.
  __device__ void take_step(Int top, bool is_first, Held &h) const {
    Shared &shared = *static_cast<Shared *>(target::block_memory<sizeof(Shared)>());
    const Segment rows(band_width);
    const int i = rows.rank(), part = target::block_rank() / band_width, first = part * each;
    const int order = int(min<Int>(band_width, a.rows - top)), width = is_first ? 1 : band_width;
    const Matrix<T> left = a.block(top, top - width, order, width),
                    square = a.block(top, top, order, order);
    T b[each], d[each], sum = T(0);
#pragma unroll
    for (int e = 0, j = first; e < each; ++e, ++j) {
      b[e] = i < order && j < width ? by_parts(left(i, j)) : T(0);
      d[e] = max(i, j) < order ? by_parts(square(max(i, j), min(i, j))) : T(0);
    }
#pragma unroll
    for (int e = 0; e < each; ++e)
      sum = multiply_add(b[e], h.v[e], sum);
    shared.left_sums[part][i] = by_parts(sum);
    if (part == 0)
      shared.first_column[i] = by_parts(b[0]);
    target::block_barrier();

    const T change = h.tau * sum_of_parts(shared.left_sums, i), x = shared.first_column[i] - change;
    const T head = rows.broadcast(x, 0);
    const auto tail = rows.reduce(SumOfSquares<R>{}.with(select(i > 0, x, T(0))), plus);
    const bool is_needed = Householder<T>::is_needed(head, tail);
    const Householder<T> householder(head, tail);
    const T v = select(i == 0, T(1), select(is_needed, householder(x), T(0))),
            beta = select(is_needed, householder.beta, head);
    h.tau = select(is_needed, householder.tau, T(0));
    sum = T(0);
#pragma unroll
    for (int e = 0, j = first; e < each; ++e, ++j) {
      b[e] = multiply_add(-change, conjugate(h.v[e]), b[e]);
      b[e] = multiply_add(-conjugate(h.tau) * v, rows.reduce(conjugate(v) * b[e], plus), b[e]);
      if (i < order && j < width)
        left(i, j) = select(j > 0, b[e], select(i == 0, beta, T(0)));
      h.v[e] = rows.broadcast(v, j);
      d[e] = select(i == j, T(real_part(d[e])), select(i < j, conjugate(d[e]), d[e]));
      sum = multiply_add(d[e], h.v[e], sum);
    }
    shared.sums[part][i] = by_parts(sum);
    target::block_barrier();

    const T product = h.tau * sum_of_parts(shared.sums, i);
    const T w = product - v * (rows.reduce(real_part(h.tau * conjugate(product) * v), plus) / 2);
#pragma unroll
    for (int e = 0, j = first; e < each; ++e, ++j) {
      d[e] = multiply_add(-v, conjugate(rows.broadcast(w, j)),
                          multiply_add(-w, conjugate(h.v[e]), d[e]));
      if (j <= i && i < order)
        square(i, j) = by_parts(d[e]);
    }
    if (is_first && target::block_rank() == 0) {
      off_diagonal[top - 1] = real_part(beta);
      diagonal[top] = real_part(d[0]);
      if (top == 1)
        diagonal[0] = real_part(a(0, 0));
    }
  }
};

} // namespace mgpu::reduction_impl
