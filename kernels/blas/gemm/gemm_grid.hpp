// gemm by all teams of the user's kernel, with the user's epilogue fused in. No team waits for
// another.
#pragma once

#include "kernels/blas/gemm/gemm_group.hpp"
#include "kernels/blas/gemm/tiles/gemm_block.hpp"

namespace mgpu {
namespace gemm_impl {

// The user's epilogue. The pointer is a constant in the user's link, which inlines the function.
template <class T, class Element> struct Epilogue {
  void (*function)(Element *value, Int row, Int col, void *context);
  void *context;

  MGPU_EARLY_INLINE T operator()(T value, Int row, Int col) const {
    if (function)
      function(reinterpret_cast<Element *>(&value), row, col, context);
    return value;
  }
};

template <class T, class Finish> class GridProduct {
public:
  // If c's data is null, nothing is stored, and only `finish` sees the results.
  GridProduct(const Team &team, const Gemm<T> &op, Finish finish)
      : team_(team), op_(op), finish_(finish) {}

  // The layouts are arguments and are not derived from the strides, so that the link sees
  // constants.
  MGPU_EARLY_INLINE void multiply(bool a_by_columns, bool b_by_columns) const {
    using enum Adjacent;
    if constexpr (target::register_order > 0)
      if (!team_.reference && team_.size() == staging_threads) {
        if (a_by_columns)
          return b_by_columns ? via_shared_memory<span, depth>() : via_shared_memory<span, span>();
        return b_by_columns ? via_shared_memory<depth, depth>() : via_shared_memory<depth, span>();
      }
    if (team_.reference || team_.size() < Atom::lanes)
      from_global_memory<Tile<FmaAtom<T, 1, 1>, 1, 1>>();
    else
      from_global_memory<Tile<Atom, 16, 16>>();
  }

private:
  using Atom = AtomFor<T, 32>;
  static constexpr int staging_threads = 128, side = is_complex<T> ? 32 : 64;

  // All precisions and layouts use one shared array, since a kernel's static arrays add up, and
  // NVIDIA allows 48 KiB of them.
  static constexpr int shared_bytes = (target::async_copies ? 42 : 24) << 10;

  // The whole team computes one tile at a time, with gemm_block.hpp's main loop.
  template <Adjacent AlongA, Adjacent AlongB> MGPU_EARLY_INLINE void via_shared_memory() const {
    constexpr int fitting = shared_bytes / slab_bytes<T>({side, side, 8, 1, 0, 0}, AlongA, AlongB);
    static constexpr GemmTiles staged = {.rows = side,
                                         .cols = side,
                                         .depth = 8,
                                         .stages = target::async_copies ? min(fitting, 4) : 2,
                                         .waves_down = 2,
                                         .waves_across = staging_threads / Atom::lanes / 2,
                                         .spares_registers = true};
    static_assert(slab_bytes<T>(staged, AlongA, AlongB) <= shared_bytes);
    T *const memory = static_cast<T *>(target::team_memory<shared_bytes>());
    for_each_tile(staged.rows, staged.cols, 0, 1, [&](Int row, Int col) {
      const Int depth = op_.depth();
      WaveTile<Atom, staged> tile(team_.rank());
      multiply_block<AlongA, AlongB>(team_, memory, op_.a.block(row, 0, op_.c.rows - row, depth),
                                     op_.b.block(0, col, depth, op_.c.cols - col), tile);
      apply_epilogue(tile, tile.lane, row + Offset(tile.corner.row), col + Offset(tile.corner.col));
      team_.wait();
    });
  }

  // For teams of any size: each subgroup of an atom's lanes computes its own tiles.
  template <class Tile> MGPU_EARLY_INLINE void from_global_memory() const {
    constexpr int lanes = Tile::Atom::lanes;
    const int own = team_.rank() / lanes, lane = team_.rank() % lanes,
              subgroups = team_.size() / lanes;
    if (own < subgroups) // a partial wave does nothing
      for_each_tile(Tile::rows, Tile::cols, own, subgroups, [&](Int row, Int col) {
        multiply_tile<Tile, 2>(op_, lane, row, col, [&](Tile &tile, Matrix<T>) {
          apply_epilogue(tile, lane, row, col);
        });
      });
  }

  // Visits the tiles of one of the team's subgroups. The tiles are numbered along the shorter side
  // of C first, so that consecutive ones share their part of the larger operand.
  template <class Visit>
  MGPU_EARLY_INLINE void for_each_tile(Int rows, Int cols, int subgroup, int subgroups,
                                       Visit visit) const {
    const Offset down = divide_up(op_.c.rows, rows), across = divide_up(op_.c.cols, cols);
    const Offset shorter = min(down, across), step = target::team_count() * subgroups;
    for (Offset tile = target::team_index() * subgroups + subgroup; tile < down * across;
         tile += step)
      visit(Int(down >= across ? tile / shorter : tile % shorter) * rows,
            Int(down >= across ? tile % shorter : tile / shorter) * cols);
  }

  // All loads, including the epilogue's, come before the stores, which the compiler must assume to
  // alias them.
  template <class Tile>
  MGPU_EARLY_INLINE void apply_epilogue(Tile &tile, int lane, Offset row, Offset col) const {
    const Matrix<T> c =
        op_.c.block(Int(row), Int(col), Int(op_.c.rows - row), Int(op_.c.cols - col));
    tile.for_each(lane, c, [&](int i, int j, T &sum) {
      const T old = op_.beta == T(0) ? T(0) : by_parts(c(i, j));
      sum = finish_(scale_and_add(op_.beta, old, op_.alpha * sum), Int(row + i), Int(col + j));
    });
    if (op_.c.data)
      tile.for_each(lane, c, [&](int i, int j, const T &sum) { c(i, j) = by_parts(sum); });
  }

  const Team &team_;
  const Gemm<T> &op_;
  Finish finish_;
};

} // namespace gemm_impl

// The entry points for frontends/in_kernel/grid_caller.hpp.
using gemm_impl::Epilogue, gemm_impl::GridProduct;

} // namespace mgpu
