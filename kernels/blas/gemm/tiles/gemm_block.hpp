// gemm's main loop: one block multiplies one tile of C, with A and B software-pipelined through
// shared memory.
#pragma once

#include "backends/core/tiles.hpp"
#include "backends/device/scheduling.hpp"
#include "kernels/blas/gemm/tiles/slab.hpp"
#include "kernels/blas/gemm/tiles/tile.hpp"
#include "kernels/groups/concept.hpp"

namespace mgpu::gemm_impl {

// Conjugates by an integer XOR of the sign bit, which leaves the floating-point units to the
// product.
template <class R> __device__ R conjugate_if(bool /*condition*/, R x) { return x; }
template <class R> __device__ Complex<R> conjugate_if(bool condition, Complex<R> x) {
  struct Words {
    uint32_t each[sizeof(R) / 4];
  } words = __builtin_bit_cast(Words, x.im);
  words.each[sizeof(R) / 4 - 1] ^= uint32_t(condition) << 31;
  return {x.re, __builtin_bit_cast(R, words)};
}

template <class Atom> constexpr bool is_mfma_atom = Atom::collective && !target::async_copies;
template <class Atom>
constexpr Spread spread_for = is_mfma_atom<Atom> ? Spread::swizzled : Spread::padded;

// The bytes of shared memory that a block needs. The default is enough for any atom.
template <class T>
constexpr int slab_bytes(GemmTiles tiles, Adjacent along_a, Adjacent along_b,
                         Spread spread = Spread::padded) {
  const int stage = SlabLayout::of<T>(along_a, spread, tiles.rows, tiles.depth).elements() +
                    SlabLayout::of<T>(along_b, spread, tiles.cols, tiles.depth).elements();
  return tiles.stages * stage * int(sizeof(T));
}

template <class T, int Lanes, GemmTiles Tiles>
using BlockAtom = AtomFor<__type_pack_element<Tiles.sums_in_double, T, InDouble<T>>, Lanes>;

// A wave's part of a block tile, and where in that it lies.
template <class Atom, GemmTiles Tiles>
struct WaveTile : Tile<Atom, Tiles.rows / Tiles.waves_down, Tiles.cols / Tiles.waves_across> {
  int lane;
  Position corner;

  __device__ explicit WaveTile(unsigned thread)
      : lane(int(thread % Atom::lanes)),
        corner{int(thread / Atom::lanes) % Tiles.waves_down * WaveTile::rows,
               int(thread / Atom::lanes) / Tiles.waves_down * WaveTile::cols} {}
};

// Adds the block tile at the top left corner of left * right to the waves' tiles, which may lie
// beyond the edge of the product. `memory` is free again after the block's next barrier.
template <Adjacent AlongA, Adjacent AlongB, class Atom, GemmTiles Tiles, ThreadGroup Group, class T>
MGPU_EARLY_INLINE __device__ void multiply_block(const Group &block, T *memory,
                                                 Matrix<const T> left, Matrix<const T> right,
                                                 WaveTile<Atom, Tiles> &tile) {
  constexpr int threads = Tiles.waves_down * Tiles.waves_across * Atom::lanes;
  constexpr int steps = Tiles.depth / Atom::depth;
  // A wave loads the next step's fragments from shared memory while it multiplies the current ones.
  static_assert(steps % 2 == 0, "the two sets of operands take turns");
  static_assert(target::async_copies || Tiles.stages == 2, "registers hold one slab");
  constexpr bool is_mfma = is_mfma_atom<Atom>;
  constexpr bool interleaves = target::async_copies && !is_complex<T> && !Tiles.spares_registers;
  using ReaderA = SlabReader<T, AlongA, Tiles.rows, Tiles.depth, threads, spread_for<Atom>>;
  using ReaderB = SlabReader<T, AlongB, Tiles.cols, Tiles.depth, threads, spread_for<Atom>>;
  constexpr int stage_size = ReaderA::elements + ReaderB::elements;

  const unsigned thread = block.rank();
  const int lane = tile.lane, wave_row = tile.corner.row, wave_col = tile.corner.col;

  ReaderA a(left, thread);
  ReaderB b(right.transposed(), thread);
  Int unfetched = left.cols;
  const bool regular = a.is_regular() && b.is_regular();
  const auto end_fetch = [&] {
    a.advance();
    b.advance();
    unfetched -= Tiles.depth;
    if constexpr (target::async_copies)
      target::copy_commit();
  };
  const auto fetch = [&](int stage) {
    T *const slab = memory + stage * stage_size;
    if (regular && unfetched >= Tiles.depth) {
      a.fetch_regular(slab);
      b.fetch_regular(slab + ReaderA::elements);
    } else if (unfetched > 0) {
      a.template fetch<interleaves>(slab, unfetched);
      b.template fetch<interleaves>(slab + ReaderA::elements, unfetched);
    }
    end_fetch(); // outside the branches, which LLVM 22 would miscompile (compat/else_hoisting.cpp)
  };
  typename WaveTile<Atom, Tiles>::Operands operands[2];
  const auto gather = [&](int stage, int step) {
    const T *const slab = memory + stage * stage_size;
    const auto of_a = ReaderA::part_at(slab, wave_row, step * Atom::depth);
    const auto of_b = ReaderB::part_at(slab + ReaderA::elements, wave_col, step * Atom::depth);
    operands[step % 2].gather(
        lane, [&](int i, int p) { return conjugate_if(left.conjugated, of_a(i, p)); },
        [&](int p, int j) { return conjugate_if(right.conjugated, of_b(j, p)); });
  };
  const auto await_slab = [&](int stage) {
    if constexpr (target::async_copies) {
      target::copy_wait<Tiles.stages - 2>();
    } else {
      a.store_staged(memory + stage * stage_size);
      b.store_staged(memory + stage * stage_size + ReaderA::elements);
    }
    block.wait();
  };

#pragma nounroll
  for (int stage = 0; stage < Tiles.stages - 1; ++stage)
    fetch(stage);
  await_slab(0);
  gather(0, 0);
  // Registers are free once they are stored, so their next loads can have a whole slab's time.
  if constexpr (is_mfma)
    fetch(1);

  // One barrier for each slab suffices: it publishes that slab, and also frees the buffer of the
  // one before, which the next fetch overwrites.
  int reading = 0, vacant = Tiles.stages - 1;
  const auto multiply_slab = [&](auto fetch_later_slab) {
#pragma unroll
    for (int step = 0; step < steps; ++step) {
      const int next = (step + 1) % steps;
      if (next == 0) {
        vacant = reading;
        reading = reading == Tiles.stages - 1 ? 0 : reading + 1;
        await_slab(reading);
      }
      gather(reading, next);
      if constexpr (is_mfma) {
        fetch_later_slab(vacant, next);
        keep_instruction_order();
      }
      tile.accumulate(operands[step % 2]);
      if constexpr (is_mfma)
        keep_instruction_order();
      else
        fetch_later_slab(vacant, step);
    }
  };
  // In one burst, the copies of A and B would hold up the matrix instructions.
  constexpr bool staggers = target::async_copies && steps >= 4 && !is_complex<T>;
  Int depth = left.cols;
  // The steady state, for aligned slabs of full depth. With no branch in this loop, the copies can
  // issue between the matrix instructions.
  if constexpr (Atom::collective) {
#pragma nounroll
    for (; regular && unfetched >= Tiles.depth; depth -= Tiles.depth)
      multiply_slab([&](int stage, int step) {
        if (step == (staggers ? 1 : 0))
          a.fetch_regular(memory + stage * stage_size);
        if (step == (staggers ? 2 : 0)) {
          b.fetch_regular(memory + stage * stage_size + ReaderA::elements);
          end_fetch();
        }
      });
  }
#pragma nounroll
  for (; depth > 0; depth -= Tiles.depth)
    multiply_slab([&](int stage, int step) {
      if constexpr (Atom::collective && staggers && interleaves) {
        if (step == 1 && unfetched > 0)
          a.template fetch<interleaves>(memory + stage * stage_size, unfetched);
        if (step == 2 && unfetched > 0)
          b.template fetch<interleaves>(memory + stage * stage_size + ReaderA::elements, unfetched);
        if (step == 2)
          end_fetch();
      } else if (step == 0) {
        fetch(stage);
      }
    });
}

} // namespace mgpu::gemm_impl
