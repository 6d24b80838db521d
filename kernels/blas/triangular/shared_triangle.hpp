#pragma once

#include "kernels/blas/triangular/triangle_tiles.hpp"
#include "kernels/groups/grid.hpp"
#include "kernels/groups/loops.hpp"
#include "kernels/numerics/divisor.hpp"

namespace mgpu::triangular_impl {

// Solves with a lower triangle that fits shared memory, so that no block waits for another. A wave
// takes a few columns of b at a time, with their rows dealt out to its lanes.
template <class T> struct SharedTriangleKernel {
  static constexpr int threads = 256, columns = is_complex<T> ? 2 : 4;
  static constexpr int order = TriangleTiles<T>::order_in_shared_memory;
  T alpha;
  Matrix<const T> a;
  Matrix<T> b;
  bool is_unit;

  static constexpr int packed(int i, int k) { return k * (2 * order - k - 3) / 2 + i - 1; }
  struct Shared {
    T below_diagonal[order * (order - 1) / 2]; // packed by columns
    Divisor<T> divisors[order];
  };
  static constexpr BlockShape shape(Gpu) { return {threads, sizeof(Shared), false, 3}; }

  template <Gpu On> __device__ void run() const {
    constexpr int lanes = traits_of(On).wave_size, rows = divide_up(order, lanes);
    Shared &shared = *static_cast<Shared *>(target::block_memory<sizeof(Shared)>());
    load_triangle(shared);
    const Wave wave(target::block_rank() % lanes, lanes);
    const auto n = int(b.rows);
    const Offset waves = Offset(target::block_count()) * (threads / lanes);
#pragma nounroll
    for (Offset first = (target::block_rank() / lanes * Offset(target::block_count()) +
                         target::block_index()) *
                        columns;
         first < b.cols; first += waves * columns) {
      T x[rows][columns] = {};
      const auto for_each_own = [&](auto visit) MGPU_EARLY_INLINE {
#pragma unroll
        for (int r = 0; r < rows; ++r)
#pragma unroll
          for (int j = 0; j < columns; ++j)
            if (r * lanes + wave.rank() < n && first + j < b.cols)
              visit(x[r][j], b(r * lanes + wave.rank(), first + j));
      };
      for_each_own([](T &own, T &stored) { own = by_parts(stored); });
      if (alpha != T(1))
        for_each_own([&](T &own, T &) { own = alpha * own; });
      if (is_unit)
        substitute<lanes>(wave, shared, x, [](const Divisor<T> &, T sum) { return sum; });
      else
        substitute<lanes>(wave, shared, x, [](const Divisor<T> &by, T sum) { return by(sum); });
      for_each_own([](T &own, T &stored) { stored = by_parts(own); });
    }
  }

private:
  __device__ void load_triangle(Shared &shared) const {
    const auto n = int(b.rows);
    const bool by_columns = a.row_stride == 1 || a.row_stride == -1;
    // A long line of the triangle and a short one, folded into it, have n elements together.
    struct Place {
      int i, k;
    };
    const auto place_of = [&](unsigned e) {
      const int line = int(e / order), along = int(e % order);
      const bool is_folded = along <= line;
      const int far = is_folded ? n - 1 - along : along, near = is_folded ? n - 2 - line : line;
      return by_columns ? Place{far, near} : Place{n - 1 - near, n - 1 - far};
    };
    const auto exists = [&](int e) {
      const int line = e / order, along = e % order;
      return line < n / 2 && along < n && (along > line || 2 * line + 2 != n);
    };
    read_ahead<sizeof(T) == 16 ? 8 : 16, int>(
        target::block_rank(), n / 2 * order, threads,
        [&](int e) { return exists(e) ? by_parts(a(place_of(e).i, place_of(e).k)) : T(0); },
        [&](int e, T value) {
          if (exists(e))
            shared.below_diagonal[packed(place_of(e).i, place_of(e).k)] = a.as_read(value);
        });
    if (const int i = target::block_rank(); i < order)
      shared.divisors[i] = Divisor<T>::of(i < n && !is_unit ? a.value(i, i) : T(1));
    target::block_barrier();
  }

  template <int Lanes, int Rows, class Finish>
  MGPU_EARLY_INLINE __device__ void substitute(const Wave &wave, const Shared &shared,
                                               T (&x)[Rows][columns], Finish finish) const {
    const auto n = int(b.rows);
#pragma unroll
    for (int r = 0; r < Rows; ++r) {
      const Divisor<T> divisor = shared.divisors[min(r * Lanes + wave.rank(), order - 1)];
#pragma unroll 2
      for (int k = r * Lanes; k < min(n - 1, (r + 1) * Lanes); ++k) {
        T unknowns[columns];
#pragma unroll
        for (int j = 0; j < columns; ++j)
          unknowns[j] = wave.read_lane(finish(divisor, by_parts(x[r][j])), k - r * Lanes);
#pragma unroll
        for (int later = r; later < Rows; ++later)
          if (const int i = later * Lanes + wave.rank(); k < i && i < n) {
            const T element = -shared.below_diagonal[packed(i, k)];
#pragma unroll
            for (int j = 0; j < columns; ++j)
              x[later][j] = multiply_add(element, unknowns[j], by_parts(x[later][j]));
          }
      }
#pragma unroll
      for (int j = 0; j < columns; ++j)
        x[r][j] = finish(divisor, by_parts(x[r][j]));
    }
  }
};

template <class T> void solve_in_shared_memory(Queue &queue, const TriangleTiles<T> &op) {
  using Kernel = SharedTriangleKernel<T>;
  // With its rows and columns reversed, an upper triangle is a lower one.
  const bool is_lower = op.a.is_lower();
  const Offset waves = divide_up(op.b.cols, Kernel::columns);
  const Offset full_blocks =
      divide_up<Offset>(waves * traits_of(queue.gpu).wave_size, Kernel::threads);
  queue.launch(
      Kernel{op.alpha, is_lower ? op.a.matrix : op.a.matrix.reversed(),
             is_lower ? op.b : op.b.upside_down(), op.a.unit},
      min(max(full_blocks, min<Offset>(waves, queue.processors)), Offset(3) * queue.processors));
}

} // namespace mgpu::triangular_impl
