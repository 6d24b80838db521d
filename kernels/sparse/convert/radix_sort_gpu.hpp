// An LSD radix sort with 8-bit digits. Each pass has three kernels: a histogram of each tile, a
// prefix sum of the counts, and a scatter.
#pragma once

#include "backends/device/block_primitives.hpp"
#include "kernels/groups/grid.hpp"
#include "kernels/sparse/convert/radix_sort.hpp"
#include "kernels/sparse/pattern/pattern.hpp"

namespace mgpu {
namespace convert_impl {

struct RadixPass {
  static constexpr int digits = 256, threads = digits, each = 8, tile_size = threads * each;

  RadixSort from, to;
  int shift;
  Int *counts; // by digit and tile; after the scan, its exclusive prefix sum over the tiles
  Int *totals; // of each digit

  constexpr Offset tiles() const { return divide_up<Offset>(from.count, tile_size); }
};

template <bool Moves> struct RadixTileKernel : RadixPass {
  struct Shared {
    uint32_t sorted[tile_size]; // digit << 16 | place in the tile
    Int moves[digits];          // from a place in `sorted` to one in the output
  };

  static constexpr BlockShape shape(Gpu) { return {threads, sizeof(Shared)}; }

  template <Gpu> __device__ void run() const {
    Shared &shared = *static_cast<Shared *>(target::block_memory<sizeof(Shared)>());
    const int rank = target::block_rank();
    const Offset first = Offset(target::block_index()) * tile_size;
    const int size = int(min<Offset>(tile_size, from.count - first));
    uint32_t words[each];
#pragma unroll
    for (int e = 0; e < each; ++e) {
      const int place = rank * each + e;
      const Int key = place < size ? from.keys[first + place] : -1;
      words[e] = uint32_t(key >> shift & (digits - 1)) << 16 | place;
    }
    sort_block<threads>(words, 16, 24);
#pragma unroll
    for (int e = 0; e < each; ++e)
      shared.sorted[rank * each + e] = words[e];
    target::block_barrier();

    const auto start_of = [&](uint32_t digit) {
      return Int(
          galloping_search(0, size, [&](Offset i) { return shared.sorted[i] >> 16 >= digit; }));
    };
    Int &count = counts[rank * tiles() + target::block_index()];
    if constexpr (Moves) {
      shared.moves[rank] =
          scan_block<threads>(totals[rank], Int(0)).before + count - start_of(rank);
      target::block_barrier();
      for (int i = rank; i < size; i += threads) {
        const Offset source = first + (shared.sorted[i] & 0xffff);
        const Offset place = Offset(shared.moves[shared.sorted[i] >> 16]) + i;
        to.keys[place] = from.keys[source];
        to.items[place] = from.items[source];
      }
    } else {
      count = start_of(rank + 1) - start_of(rank);
    }
  }
};

// The prefix sum over the tiles, with a block for each digit.
struct RadixScanKernel : RadixPass {
  static constexpr BlockShape shape(Gpu) { return {threads, 0}; }

  template <Gpu> __device__ void run() const {
    Int *own = counts + target::block_index() * tiles(), total = 0;
    for (Offset first = 0; first < tiles(); first += threads) {
      const Offset tile = first + target::block_rank();
      const Scanned<Int> scanned = scan_block<threads>(tile < tiles() ? own[tile] : 0, Int(0));
      if (tile < tiles())
        own[tile] = total + scanned.before;
      total += scanned.total;
    }
    if (target::block_rank() == 0)
      totals[target::block_index()] = total;
  }
};

} // namespace convert_impl

MGPU_KERNEL(count, convert_impl::RadixTileKernel<false>)
MGPU_KERNEL(scan, convert_impl::RadixScanKernel)
MGPU_KERNEL(move, convert_impl::RadixTileKernel<true>)

inline void plan(Queue &queue, const RadixSort &op, Int * /*info*/) {
  if (op.count < 2)
    return;
  const Workspace<Int> keys(queue, op.count, Contents::any), items(queue, op.count, Contents::any);
  convert_impl::RadixPass pass{
      op, {keys.data(), items.data(), op.count, op.limit}, 0, nullptr, nullptr};
  const Workspace<Int> counts(queue, (pass.tiles() + 1) * convert_impl::RadixPass::digits);
  pass.totals = counts.data();
  pass.counts = counts.data() + convert_impl::RadixPass::digits;
  // An even number of passes ends in the caller's arrays.
  for (Int left = op.limit - 1; left > 0 || pass.from.keys != op.keys; left >>= 8) {
    queue.launch(convert_impl::RadixTileKernel<false>{pass}, pass.tiles());
    queue.launch(convert_impl::RadixScanKernel{pass}, convert_impl::RadixPass::digits);
    queue.launch(convert_impl::RadixTileKernel<true>{pass}, pass.tiles());
    pass = {pass.to, pass.from, pass.shift + 8, pass.counts, pass.totals};
  }
}

} // namespace mgpu
