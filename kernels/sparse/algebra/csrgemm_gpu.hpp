// The values of a product on a whole GPU. A wave takes consecutive entries of a, and shares out
// their products, each of which finds its place by a binary search. An entry that names a long row
// of b is left to the blocks of a second kernel, in pieces.
#pragma once

#include "kernels/operation/grid_kernel.hpp"
#include "kernels/operation/steps.hpp"
#include "kernels/sparse/algebra/csrgemm_group.hpp"
#include "kernels/sparse/algebra/expansion.hpp"
#include "kernels/sparse/pattern/clear.hpp"
#include "kernels/sparse/walks/by_entries.hpp"

namespace mgpu {
namespace algebra_impl {

using namespace sparse_impl;

struct HeavyEntries {
  static constexpr Offset least_products = 512, piece_length = 1024, most = 1 << 20;
  struct Item {
    Offset at;
    Int row, piece;
  };

  Offset capacity;
  Offset *count;
  Item *items;

  // Returns how many products it leaves to the caller. Those are the first.
  __device__ Offset defer(const Entry &entry, Offset products) const {
    const Offset pieces = divide_up(products, piece_length),
                 first = target::fetch_add(count, pieces);
    const Offset taken = max<Offset>(0, min(pieces, capacity - first));
#pragma nounroll
    for (Offset piece = 0; piece < taken; ++piece)
      items[first + piece] = {entry.at, entry.row, Int(pieces - 1 - piece)};
    return min(products, (pieces - taken) * piece_length);
  }
};

template <class T> struct AddProducts : EntryWork {
  struct Owner {
    T factor;
    Entries row;
  };
  static constexpr int ahead = 1, least_blocks = 10, lane_bytes = expansion_bytes + sizeof(Owner);

  ProductValues<T> op;
  HeavyEntries heavy;

  constexpr const Pattern &pattern() const { return op.factors.a; }
  __device__ T fetch(const Entry &entry) const { return by_parts(op.a_values[entry.at]); }

  __device__ void use(const Entry &entry, const T &value) const {
    constexpr int threads = EntriesKernel<AddProducts>::threads;
    const RowLanes wave(target::wave_size());
    char *const memory = static_cast<char *>(target::block_memory<threads * lane_bytes>()) +
                         (target::block_rank() - wave.rank()) * lane_bytes;
    Owner *const owners = reinterpret_cast<Owner *>(memory + wave.size() * expansion_bytes);
    Entries right = entry.is_mine ? op.factors.b.row(entry.column) : Entries{};
    if (right.count >= heavy.least_products && heavy.capacity > 0)
      right.count = heavy.defer(entry, right.count);
    owners[wave.rank()].factor = op.alpha * value;
    owners[wave.rank()].row = op.c.row(entry.row);
    for_each_of_all(wave, right, memory, [&](int owner, Offset in_b, bool exists) {
      const T term = by_parts(owners[owner].factor) * by_parts(op.b_values[in_b]);
      T *const place =
          op.place_of(in_b, owners[owner].row.first, Unsigned(owners[owner].row.count));
      add_by_wave(exists ? place : nullptr, term);
    });
  }
};

template <class T> struct HeavyEntriesKernel : LooseGridKernel {
  ProductValues<T> op;
  HeavyEntries heavy;

  template <Gpu> __device__ void run() const {
    const int count = int(min(*heavy.count, heavy.capacity));
    for (int task = target::block_index(); task < count; task += target::block_count()) {
      const HeavyEntries::Item item = heavy.items[task];
      const Entries right = op.factors.right(item.at).from(item.piece * heavy.piece_length);
      const Entries row = op.c.row(item.row);
      const T factor = op.alpha * op.a_values[item.at];
      for (Offset i = target::block_rank(); i < min(right.count, heavy.piece_length);
           i += LooseGrid::threads)
        op.template add<RowLanes>(factor, right.first + i, row.first, Unsigned(row.count));
    }
  }
};

} // namespace algebra_impl

template <class T> void plan(Queue &queue, const ProductValues<T> &op, Int *info) {
  using namespace algebra_impl;
  if (queue.reference)
    return launch_as_grid(queue, op, info);
  clear(queue, op.values, op.c.entries);
  if (!op.has_products() || op.c.entries == 0)
    return;
  const Factors &factors = op.factors;
  const Offset most_pieces =
      min(factors.b.entries / HeavyEntries::least_products, HeavyEntries::most);
  const Offset capacity =
      min(min(factors.a.entries, HeavyEntries::most) * most_pieces, HeavyEntries::most);
  const Workspace<Offset> count(queue, capacity > 0 ? 1 : 0);
  const Workspace<HeavyEntries::Item> items(queue, capacity, Contents::any);
  const HeavyEntries heavy{capacity, count.data(), items.data()};
  // Where c is much larger than a, short tiles keep the rows at work in the cache.
  const Offset growth = op.c.entries / factors.a.entries;
  launch_by_entries(queue, AddProducts<T>{{}, op, heavy}, max(factors.b.average_row(), 4 * growth));
  queue.launch(HeavyEntriesKernel<T>{{}, op, heavy}, capacity > 0 ? 8 * queue.processors : 0);
}

MGPU_KERNEL(reference, GridKernel<ProductValues<Scalar>>)
MGPU_KERNEL(products, sparse_impl::EntriesKernel<algebra_impl::AddProducts<Scalar>>)
MGPU_KERNEL(heavy_entries, algebra_impl::HeavyEntriesKernel<Scalar>)

} // namespace mgpu
