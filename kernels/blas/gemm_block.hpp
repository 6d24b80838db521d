// The main loop of whole-GPU gemm: one block multiplies one tile, through shared memory.
#pragma once

#include "kernels/blas/gemm.hpp"
#include "kernels/blas/slab.hpp"
#include "kernels/blas/tile.hpp"

namespace mgpu {

// Consecutive blocks go down a band of tiles, so that those that run together share A and B in L2.
__device__ inline Position tile_of_block(unsigned block, unsigned down, unsigned across) {
  constexpr unsigned band_height = 12;
  const unsigned top = block / (band_height * across) * band_height;
  const unsigned height = min(band_height, down - top), within = block - top * across;
  return {int(top + within % height), int(within / height)};
}

template <class Atom, GemmTiles Tiles, Adjacent AlongA, Adjacent AlongB, class T>
__device__ void multiply_block(const Gemm<T> &op) {
  constexpr int threads = Tiles.waves_down * Tiles.waves_across * Atom::lanes;
  constexpr int steps = Tiles.depth / Atom::depth;
  static_assert(steps % 2 == 0, "the two sets of operands take turns");
  static_assert(target::async_copies || Tiles.stages == 2, "registers hold one slab");
  using WaveTile = Tile<Atom, Tiles.rows / Tiles.waves_down, Tiles.cols / Tiles.waves_across>;
  using ReaderA = SlabReader<T, AlongA, Tiles.rows, Tiles.depth, threads>;
  using ReaderB = SlabReader<T, AlongB, Tiles.cols, Tiles.depth, threads>;
  constexpr int stage_size = ReaderA::elements + ReaderB::elements;

  const Position tile_at = tile_of_block(target::block_index(), divide_up(op.c.rows, Tiles.rows),
                                         divide_up(op.c.cols, Tiles.cols));
  const Int row = tile_at.row * Tiles.rows, col = tile_at.col * Tiles.cols;
  const Int rows = op.c.rows - row, cols = op.c.cols - col;
  const unsigned thread = target::block_rank();
  const int lane = int(thread % Atom::lanes), wave = int(thread / Atom::lanes);
  const int wave_row = wave % Tiles.waves_down * WaveTile::rows;
  const int wave_col = wave / Tiles.waves_down * WaveTile::cols;

  T *const memory = static_cast<T *>(target::block_memory<Tiles.stages * stage_size * sizeof(T)>());
  ReaderA a(op.a.block(row, 0, rows, op.depth()), thread);
  ReaderB b(op.b.transposed().block(col, 0, cols, op.depth()), thread);
  Int unfetched = op.depth();
  const bool regular = a.is_regular() && b.is_regular();
  const auto commit = [] {
    if constexpr (target::async_copies)
      target::copy_commit();
  };
  const auto fetch_regular = [&](int stage) {
    a.fetch_regular(memory + stage * stage_size);
    b.fetch_regular(memory + stage * stage_size + ReaderA::elements);
    unfetched -= Tiles.depth;
    commit();
  };
  const auto fetch = [&](int stage) {
    if (regular && unfetched >= Tiles.depth)
      return fetch_regular(stage);
    if (unfetched > 0) {
      a.fetch(memory + stage * stage_size, unfetched);
      b.fetch(memory + stage * stage_size + ReaderA::elements, unfetched);
      unfetched -= Tiles.depth;
    }
    commit();
  };
  typename WaveTile::Operands operands[2];
  const auto gather = [&](int stage, int step) {
    const T *slab_a = memory + stage * stage_size + ReaderA::index(wave_row, step * Atom::depth);
    const T *slab_b = memory + stage * stage_size + ReaderA::elements +
                      ReaderB::index(wave_col, step * Atom::depth);
    operands[step % 2].gather(
        lane, [&](int i, int p) { return op.a.as_read(slab_a[ReaderA::index(i, p)]); },
        [&](int p, int j) { return op.b.as_read(slab_b[ReaderB::index(j, p)]); });
  };
  const auto await_slab = [&](int stage) {
    if constexpr (target::async_copies) {
      target::copy_wait<Tiles.stages - 2>();
    } else {
      a.land(memory + stage * stage_size);
      b.land(memory + stage * stage_size + ReaderA::elements);
    }
    target::block_barrier();
  };

#pragma nounroll
  for (int stage = 0; stage < Tiles.stages - 1; ++stage)
    fetch(stage);
  await_slab(0);
  gather(0, 0);

  // Each step reads the next step's operands while it multiplies its own. The barrier that
  // publishes the next slab also frees the previous one, which the following fetch overwrites.
  WaveTile tile;
  int reading = 0, vacant = Tiles.stages - 1;
  const auto multiply_slab = [&](auto fetch_later_slab) {
#pragma unroll
    for (int step = 0; step < steps; ++step) {
      if (step == steps - 1) {
        vacant = reading;
        reading = reading == Tiles.stages - 1 ? 0 : reading + 1;
        await_slab(reading);
      }
      gather(reading, (step + 1) % steps);
      tile.accumulate(operands[step % 2]);
      if (step == 0)
        fetch_later_slab(vacant);
    }
  };
  Int left = op.depth();
  // Without a branch in the loop, the copies issue between the matrix instructions.
  if constexpr (Atom::collective) {
#pragma nounroll
    for (; regular && unfetched >= Tiles.depth; left -= Tiles.depth)
      multiply_slab(fetch_regular);
  }
#pragma nounroll
  for (; left > 0; left -= Tiles.depth)
    multiply_slab(fetch);
  if (wave_row < rows && wave_col < cols)
    tile.write(lane, op.alpha, op.beta,
               op.c.block(row + wave_row, col + wave_col, rows - wave_row, cols - wave_col));
}

} // namespace mgpu
