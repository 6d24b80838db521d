// The QR iteration on a whole GPU. One kernel cuts the Hessenberg matrix into small diagonal
// blocks, by sweeps with a chain of bulges (Braman, Byers and Mathias, SIAM J. Matrix Anal. Appl.
// 23, 2002). A second one then solves all of those at once.
#pragma once

#include "kernels/groups/grid.hpp"
#include "kernels/lapack/general_eigen/geev.hpp"
#include "kernels/lapack/general_eigen/schur.hpp"

namespace mgpu::geev_impl {

template <class T> struct MultishiftKernel {
  using R = Real<T>;
  static constexpr int threads = 256, most_shifts = sizeof(T) == 16 ? 48 : 64;
  SchurProblem<T> problem;
  Int *block_ends; // at the first row of each small block, and else 0
  Complex<R> *shifts;
  Int *info;
  GridBarrier *barrier;

  struct Shared {
    T window[most_shifts * (most_shifts + 1)];
    R real[most_shifts], imaginary[most_shifts];
  };
  static constexpr BlockShape shape(Gpu) { return {threads, sizeof(Shared), true}; }

  template <Gpu> __device__ void run() const {
    const Grid<threads> grid(barrier);
    Int end = problem.h.rows, last_begin = 0, last_end = 0;
#pragma nounroll
    for (int stalls = 0; end > 0 && stalls < 300;) {
      const Int begin = problem.deflate(grid, end);
      stalls = begin == last_begin && end == last_end ? stalls + 1 : 0;
      last_begin = begin;
      last_end = end;
      if (end - begin <= most_shifts) {
        if (grid.rank() == 0)
          block_ends[begin] = end;
        end = begin;
        continue;
      }
      const int bulges = int(min<Int>(most_shifts / 2, 4 + (end - begin) / 16));
      if (target::block_index() == 0)
        find_shifts(grid.block(), end, bulges, stalls % 6 == 5);
      grid.sync();
      problem.sweep(grid, begin, end, bulges, [&](int bulge) {
        return ShiftPair<R>{by_parts(shifts[2 * bulge]), by_parts(shifts[2 * bulge + 1])};
      });
    }
    if (end > 0 && grid.rank() == 0)
      *info = problem.h.rows;
  }

private:
  // The values of the trailing block. Those of a real matrix are paired, with the conjugates first.
  __device__ void find_shifts(const Block<threads> &block, Int end, int bulges,
                              bool are_exceptional) const {
    Shared &shared = *static_cast<Shared *>(target::block_memory<sizeof(Shared)>());
    const int count = 2 * bulges;
    const Matrix<T> window{shared.window, count, count, 1, count + 1},
        none = window.block(0, 0, 0, 0);
    for_each_element(block, count, count, [&](Offset i, Offset j) {
      window(i, j) = by_parts(problem.h(end - count + i, end - count + j));
    });
    block.wait();
    if (block.rank() >= target::wave_size())
      return;
    const Wave wave(block.rank(), target::wave_size());
    const SchurProblem<T> small{window, none, none};
    are_exceptional = are_exceptional || small.iterate(wave) != 0;
    small.read_values(wave, {shared.real, count, 1}, {shared.imaginary, count, 1});
    wave.sync();
    for (int k = 0, front = 0, back = count; k < count && wave.rank() == 0; ++k) {
      const ShiftPair<R> others = problem.exceptional_shifts(end - 1 - k / 2 * 2);
      if (are_exceptional)
        shifts[k] = select(k % 2 == 0, others.first, others.second);
      else
        shifts[is_complex<T> || shared.imaginary[k] != 0 ? front++ : --back] =
            Complex<R>(shared.real[k], shared.imaginary[k]);
    }
  }
};

// A block of threads for each row, which works if a small block starts there. That moves from op.a
// to `schur`, where it gets its Schur form, and `turns` its transformation. Both are zero
// elsewhere.
template <class T> struct SmallBlocksKernel {
  static constexpr int threads = 128;
  Geev<T> op;
  Matrix<T> schur, turns;
  const Int *block_ends;
  Int *info;

  static constexpr BlockShape shape(Gpu) { return {threads, 0}; }

  template <Gpu> __device__ void run() const {
    const Block<threads> block;
    const Int first = target::block_index(), order = block_ends[first] - first;
    if (order <= 0)
      return;
    const Matrix<T> given = op.a.block(first, first, order, order),
                    h = schur.block(first, first, order, order);
    const Matrix<T> z = turns.block(first, first, turns.empty() ? 0 : order, order);
    for_each_element(block, order, order, [&](Offset i, Offset j) {
      h(i, j) = by_parts(given(i, j));
      given(i, j) = T(0);
      if (i == j && !z.empty())
        z(i, j) = T(1);
    });
    block.wait();
    const SchurProblem<T> small{h, z.block(0, 0, 0, 0), z};
    if (small.iterate(block) != 0 && block.rank() == 0)
      *info = op.a.rows;
    small.read_values(block, op.real.from(first), op.imaginary.from(first));
  }
};

} // namespace mgpu::geev_impl
