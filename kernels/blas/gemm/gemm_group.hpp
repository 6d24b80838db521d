// gemm by a thread, wave or team, straight from the caller's memory.
#pragma once

#include "backends/device/recompute.hpp"
#include "kernels/blas/gemm/gemm_reference.hpp"
#include "kernels/blas/gemm/gemm_registers.hpp"
#include "kernels/blas/gemm/gemm_thread.hpp"
#include "kernels/blas/gemm/tiles/tile.hpp"
#include "kernels/groups/full_waves.hpp"
#include "kernels/groups/prefetch.hpp"

namespace mgpu {
namespace gemm_impl {

// Or else they are a kernel's arguments, whose multiples cost no registers.
template <class Product> constexpr bool has_strides_in_registers = !is_own_kernel;

// Computes the tile of C at (row, col), with the loads of `Steps` K-slices in flight at a time.
// Rows and columns beyond C repeat its edge. It ends with finish(tile, c), where c starts at the
// tile's corner. The Product is a Gemm, or has its members with another view for `a`.
template <class Tile, int Steps, class Product, class Finish>
__device__ void multiply_tile(const Product &op, int lane, Int row, Int col, Finish finish) {
  using T = decltype(op.alpha);
  constexpr int step = Tile::Atom::depth;
  const Matrix<T> c = op.c.block(row, col, op.c.rows - row, op.c.cols - col);
  const auto a = [&](int i, Offset p) { return op.a.value(row + min(i, c.rows - 1), p); };
  const auto b = [&](Offset p, int j) { return op.b.value(p, col + min(j, c.cols - 1)); };
  Tile tile;
  Offset done = 0;
  // No further unrolling, since each pass has `Steps` slices already.
#pragma nounroll
  for (; done + Steps * step <= op.depth(); done += Steps * step) {
    if constexpr (has_strides_in_registers<Product>)
      done = untracked(done);
    typename Tile::Operands operands[Steps];
#pragma unroll
    for (int s = 0; s < Steps; ++s)
      operands[s].gather(
          lane, [&](int i, int p) { return a(i, done + s * step + p); },
          [&](int p, int j) { return b(done + s * step + p, j); });
#pragma unroll
    for (int s = 0; s < Steps; ++s)
      tile.accumulate(operands[s]);
  }
  // The rest is one more pass. Past the end it loads the last elements again, and takes zeros.
  if (const auto rest = int(op.depth() - done); Steps * step > 1 && rest > 0) {
    typename Tile::Operands operands[Steps];
#pragma unroll
    for (int s = 0; s < Steps; ++s) {
      const auto inside = [&](int p) { return s * step + p < rest; };
      const auto clamped = [&](int p) { return done + min(s * step + p, rest - 1); };
      operands[s].gather(
          lane, [&](int i, int p) { return select(inside(p), a(i, clamped(p)), T(0)); },
          [&](int p, int j) { return select(inside(p), b(clamped(p), j), T(0)); });
    }
#pragma unroll
    for (int s = 0; s < Steps; ++s)
      tile.accumulate(operands[s]);
  }
  finish(tile, c);
}

template <class Tile, int Steps>
__device__ void multiply_tile(const auto &op, int lane, Int row, Int col) {
  multiply_tile<Tile, Steps>(op, lane, row, col, [&](const Tile &tile, auto c) {
    tile.write(lane, op.alpha, op.beta, c);
  });
}

// How many K-slices a wave loads before it multiplies the first.
template <class Atom>
constexpr int steps_ahead =
    Atom::collective ? (is_complex<typename Atom::Scalar> ? 8 : 16) / Atom::depth : 2;

// Distributes the (tile, lane) pairs of all tiles cyclically over `workers` threads.
template <class Tile, int Steps>
__device__ void multiply_tiles(const auto &op, unsigned rank, unsigned workers) {
  constexpr unsigned lanes = Tile::Atom::lanes;
  const Unsigned down = divide_up(op.c.rows, Tile::rows), across = divide_up(op.c.cols, Tile::cols);
  unsigned lane = rank;
  Unsigned i = 0, j = 0;
  for (;; lane += workers) {
    i += lane / lanes;
    lane %= lanes;
    j += i / down;
    i %= down;
    if (j >= across)
      break;
    multiply_tile<Tile, Steps>(op, int(lane), Int(i * Tile::rows), Int(j * Tile::cols));
  }
}

template <class T> constexpr Matrix<T> storage_of(Matrix<T> a) { return a; }

template <Workers Group> __device__ void prefetch_operands(const Group &group, const auto &op) {
  if (op.depth() > 0)
    prefetch(group, storage_of(op.a)), prefetch(group, op.b);
  if (op.beta != decltype(op.beta)(0))
    prefetch(group, op.c);
}

template <class T> void multiply_on_cpu_thread(const auto &op) {
  using ThreadTile = Tile<FmaAtom<T, 1, 1>, 4, is_complex<T> ? 2 : 4>;
  for (Offset col = 0; col < op.c.cols; col += ThreadTile::cols)
    for (Offset row = 0; row < op.c.rows; row += ThreadTile::rows)
      multiply_tile<ThreadTile, 1>(op, 0, Int(row), Int(col));
}

template <class Atom, int Steps>
__device__ void multiply_by_waves(const auto &op, unsigned rank, unsigned workers) {
  // Taller tiles read B half as often. They are used only for sizes that the link knows, since
  // otherwise every caller would pay for their registers.
  if constexpr (!is_complex<typename Atom::Scalar>)
    if (const Int side = min(op.c.rows, op.c.cols); target::is_known_size(side) && side >= 64)
      return multiply_tiles<Tile<Atom, 32, 16>, Steps>(op, rank, workers);
  multiply_tiles<Tile<Atom, 16, 16>, Steps>(op, rank, workers);
}

template <class T, ThreadGroup Group>
__device__ void multiply_by_group(const Group &group, const auto &op) {
  using Atom = AtomFor<T, 32>;
  bound_registers<T>(group, op.c.rows);
  if constexpr (!is_own_kernel)
    prefetch_operands(group, op);
  if constexpr (Atom::collective) {
    const int workers = group.size() / Atom::lanes * Atom::lanes; // a partial wave does nothing
    if (workers == 0)
      multiply_tiles<Tile<FmaAtom<T, 1, 1>, 1, 1>, 1>(op, group.rank(), group.size());
    else if (group.rank() < workers)
      multiply_by_waves<Atom, steps_ahead<Atom>>(op, group.rank(), workers);
  } else {
    multiply_tiles<Tile<Atom, 16, 16>, steps_ahead<Atom>>(op, group.rank(), group.size());
  }
}

} // namespace gemm_impl

template <ThreadGroup Group, class T>
__device__ Int compute(const Group &group, const Gemm<T> &op) {
  if (op.changes_nothing())
    return 0;
  if (group.reference)
    return compute_reference(group, op);
  if constexpr (!is_thread<Group>)
    gemm_impl::multiply_by_group<T>(group, op);
  else if constexpr (register_order<T> > 0)
    gemm_impl::multiply_with_converged_lanes(op);
  else
    gemm_impl::multiply_on_cpu_thread<T>(op);
  group.sync();
  return 0;
}

} // namespace mgpu
