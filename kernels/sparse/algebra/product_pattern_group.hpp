// The union that makes a row of a product, in bounded memory. A hash table collects the columns,
// which are then sorted. A row with too many goes through a bitmap, a window of columns at a time.
#pragma once

#include "kernels/sparse/algebra/expansion.hpp"
#include "kernels/sparse/algebra/product_pattern.hpp"
#include "kernels/sparse/walks/bitonic.hpp"

namespace mgpu {
namespace algebra_impl {

using namespace sparse_impl;

template <class Group> class RowUnion {
public:
  // Of the group's memory, this much for each thread is not table. The rest is a power of two.
  static constexpr int overhead = expansion_bytes + 8;

  __device__ RowUnion(const Group &group, const ProductColumns &op, RowTask task)
      : group_(group), op_(op), task_(task), left_(op.factors.left(task.row)),
        room_(op.only_counts ? Entries{} : task.in(op.starts)),
        table_(static_cast<char *>(group.memory) + group.size() * overhead),
        table_bytes_(group.bytes - group.size() * overhead) {
    left_.count = task.is_mine ? left_.count : 0;
  }

  __device__ Offset products() const {
    const auto add = [&](Offset sum, Offset at) { return sum + op_.factors.right(at).count; };
    return group_.reduce(
        walk_range<2>({group_.rank(), group_.size()}, left_.first, left_.end(), Offset(0), add),
        plus);
  }
  __device__ Offset window() const { return Offset(table_bytes_) * 8; }

  // Returns false if the table is too small, or if the group does not `try_it`.
  __device__ bool by_hashing(Offset products, bool try_it) {
    constexpr Unsigned vacant = ~Unsigned(0);
    auto *const keys = reinterpret_cast<Unsigned *>(table_);
    int *const count = reinterpret_cast<int *>(table_) - 1;
    const int capacity = table_bytes_ / int(sizeof(Unsigned)), limit = capacity / 4 * 3;
    try_it = try_it && room_.count <= limit;
    const Offset most = min<Offset>(op_.only_counts ? products : room_.count, op_.factors.cols());
    const auto wanted = int(min<Offset>(max<Offset>(most, group_.size() + 1), capacity / 2));
    const int slots = try_it ? 2 << (32 - __builtin_clz(wanted - 1)) : 0;
#pragma unroll 4
    for (int slot = group_.rank(); slot < slots; slot += group_.size())
      keys[slot] = vacant;
    if (group_.rank() == 0)
      *count = 0;
    // Each thread may add one key too many, for which there is room.
    const int allowed = min(limit, slots - group_.size() - 1);
    bool is_full = false;
    group_.sync();
    for_each_column(try_it ? left_ : Entries{}, [&](Int column) {
#pragma nounroll
      for (uint32_t slot = uint32_t(column) * 0x9e3779b1U >> __builtin_clz(slots - 1); !is_full;
           ++slot) {
        const Unsigned seen =
            Group::compare_and_swap(keys + (slot & (slots - 1)), vacant, Unsigned(column));
        is_full = seen == vacant && Group::fetch_add(count, 1) >= allowed;
        if (seen == vacant || seen == Unsigned(column))
          break;
      }
    });
    group_.sync();
    const int found = *count;
    const bool fits = try_it && found <= allowed;
    if (op_.only_counts && fits)
      finish(found);
    else if (!op_.only_counts)
      write_sorted(keys, fits ? slots : 0, vacant);
    group_.sync();
    return fits;
  }

  __device__ void by_windows() {
    auto *const words = reinterpret_cast<uint32_t *>(table_);
    const Offset cols = op_.factors.cols();
    Offset found = 0;
    for (Offset low = 0; low < cols;) {
      const Offset count = divide_up<Offset>(min(window(), cols - low), 32);
      for_each_index(group_, 0, count, [&](Offset word) { words[word] = 0; });
      group_.sync();
      Offset next = cols;
      for_each_column(left_, [&](Int column) {
        if (const Offset bit = column - low; bit >= window())
          next = min<Offset>(next, column);
        else if (bit >= 0)
          Group::set_bits(words + bit / 32, 1U << bit % 32);
      });
      found = take_bits(words, count, low, found);
      low = group_.reduce(next, [](Offset x, Offset y) { return min(x, y); });
    }
    finish(found);
  }

  // Returns `found` with the bits that are set.
  __device__ Offset take_bits(const uint32_t *words, Offset count, Offset low, Offset found) const {
    if (op_.only_counts) {
      Offset own = 0;
      for_each_index(group_, 0, count,
                     [&](Offset word) { own += __builtin_popcount(words[word]); });
      return found + group_.reduce(own, plus);
    }
    in_step(group_, count, [&](Offset word, bool exists) {
      uint32_t bits = exists ? words[word] : 0;
      const Prefix<int> others = group_.scan(__builtin_popcount(bits));
      for (Offset i = found + others.before; bits != 0 && i < room_.count; bits &= bits - 1)
        op_.columns.set(room_.first + i++, low + 32 * word + __builtin_ctz(bits));
      found += others.total;
    });
    return found;
  }

  __device__ void finish(Offset found) const {
    if (op_.only_counts && task_.is_mine && group_.rank() == 0)
      op_.starts.set(task_.row + 1, found);
  }

  template <class Visit> __device__ void for_each_column(Entries left, Visit visit) const {
    in_step(group_, left.count, [&](Offset i, bool exists) {
      for_each_of_all(group_, exists ? op_.factors.right(left.first + i) : Entries{}, group_.memory,
                      [&](int /*owner*/, Offset at, bool is_own) {
                        if (is_own)
                          visit(op_.factors.column(at));
                      });
    });
  }

private:
  __device__ void write_sorted(Unsigned *keys, int slots, Unsigned vacant) const {
    int count = 0;
    in_step(group_, slots, [&](int slot, bool exists) {
      const Unsigned key = exists ? keys[slot] : vacant;
      const Prefix<int> others = group_.count(key != vacant);
      group_.sync();
      if (key != vacant)
        keys[count + others.before] = key;
      count += others.total;
    });
    group_.sync();
    bitonic_sort(group_, count, [&](int i, int j) {
      const Unsigned one = keys[i], other = keys[j];
      keys[i] = min(one, other);
      keys[j] = max(one, other);
    });
    for_each_below(group_, Unsigned(min<Offset>(count, room_.count)),
                   [&](Unsigned i) { op_.columns.set(room_.first + i, Offset(keys[i])); });
  }

  const Group &group_;
  const ProductColumns &op_;
  RowTask task_;
  Entries left_, room_;
  char *table_;
  int table_bytes_;
};

} // namespace algebra_impl

template <ThreadGroup Group> __device__ Int compute(const Group &group, const ProductColumns &op) {
  using Union = algebra_impl::RowUnion<sparse_impl::OneThread>;
  Offset memory[(Union::overhead + 16384) / sizeof(Offset)];
  const sparse_impl::OneThread thread{memory, sizeof memory};
  for_each_index(group, 0, op.factors.rows(), [&](Offset row) {
    if (Union columns(thread, op, {Int(row)}); !columns.by_hashing(columns.products(), true))
      columns.by_windows();
  });
  group.sync();
  return 0;
}

} // namespace mgpu
