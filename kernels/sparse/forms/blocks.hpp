// Between CSR and BSR.
#pragma once

#include "kernels/sparse/algebra/product_pattern.hpp"

namespace mgpu {

// Square blocks, one after the other.
struct BlockStorage {
  Int order;
  bool by_rows;

  constexpr Offset place(Offset block, Int i, Int j) const {
    return (block * order + (by_rows ? i : j)) * order + (by_rows ? j : i);
  }
};

// Writes the values of a's blocks, whose sorted pattern is known. Repeated entries add up.
template <class T> struct FillBlocks {
  Pattern a;
  const T *values;
  BlockStorage storage;
  Pattern blocks;
  T *new_values;

  constexpr Offset breadth() const { return a.rows; }
  constexpr Offset elements() const { return blocks.entries * storage.order * storage.order; }

  // Null if the pattern lacks that block.
  constexpr T *address(Int row, Int column) const {
    const auto b = Unsigned(storage.order);
    const Offset block = find_column(blocks.columns, blocks.row(row / b), Int(column / b));
    return block < 0 ? nullptr : new_values + storage.place(block, Int(row % b), Int(column % b));
  }
};

template <class T> struct ToBlocks {
  FillBlocks<T> fill;

  template <class Then> __device__ void steps(Then &then) const {
    then(ProductColumns{Factors::of_blocks(fill.a, fill.storage.order),
                        NewIndices(fill.blocks.starts), NewIndices(fill.blocks.columns), false});
    then(fill);
  }
};

// Every element of a block becomes an entry, in the blocks' order.
template <class T> struct FromBlocks {
  Pattern blocks;
  const T *values;
  BlockStorage storage;
  NewCsr<T> result;

  constexpr Offset rows() const { return Offset(blocks.rows) * storage.order; }

  constexpr void write_start(Offset row) const {
    const Int b = storage.order, within = Int(row) % b;
    const Offset first = row == 0 ? 0 : blocks.starts[Int(row) / b] - blocks.first_entry();
    const Offset count = within == 0 ? 0 : blocks.row(Int(row) / b).count;
    result.starts.set(row, blocks.entries == 0 ? 0 : (first * b + within * count) * b);
  }

  // Where a block's first element goes, and the length of the result's rows there.
  constexpr Entries corner_of(Offset block, Entries row) const {
    const Int b = storage.order;
    return {((row.first - blocks.first_entry()) * b + block - row.first) * b, row.count * b};
  }
  constexpr void write(Entries corner, Int block_column, Int i, Int j, T value) const {
    const Offset at = corner.first + i * corner.count + j;
    result.values[at] = by_parts(value);
    result.columns.set(at, block_column * storage.order + j);
  }
};

// Whether indices of type I can number the elements of so many blocks.
template <class I> constexpr bool can_number(I blocks, Int order, Int base) {
  return blocks <= ((sizeof(I) == 8 ? INT64_MAX : INT32_MAX) - base) / order / order;
}

} // namespace mgpu
