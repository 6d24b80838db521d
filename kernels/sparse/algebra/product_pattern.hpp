// The pattern of a product of two CSR matrices, by Gustavson's method: a row of it is the union of
// the rows of b that a row of a names.
#pragma once

#include "kernels/sparse/pattern/prefix_sum.hpp"

namespace mgpu {

struct Factors {
  Pattern a, b;
  // Above 0, there is no a, and the result is the pattern of b's blocks of this order.
  Int block = 0;

  static constexpr Factors of_blocks(const Pattern &b, Int order) { return {{}, b, order}; }

  constexpr Int rows() const { return block > 0 ? divide_up(b.rows, block) : a.rows; }
  constexpr Int cols() const { return block > 0 ? divide_up(b.cols, block) : b.cols; }

  // The entries of a in a row, and those of b that one of them names.
  constexpr Entries left(Int row) const { return block > 0 ? Entries{row, 1} : a.row(row); }
  constexpr Entries right(Offset at) const {
    const Offset row = block > 0 ? at * block : a.columns.narrow(at), first = b.starts[row];
    return {first, b.starts[min<Offset>(row + max<Int>(block, 1), b.rows)] - first};
  }
  constexpr Int column(Offset at) const {
    return block > 0 ? Int(Unsigned(b.columns.narrow(at)) / Unsigned(block)) : b.columns.narrow(at);
  }
};

// Writes each row's sorted columns, by the known row pointers. If it only counts, it writes the
// lengths of the rows instead, as PrefixSum takes them.
struct ProductColumns {
  Factors factors;
  NewIndices starts, columns;
  bool only_counts;
};

struct ProductSize {
  Factors factors;
  NewIndices starts, entries;

  template <class Then> __device__ void steps(Then &then) const {
    then(ProductColumns{factors, starts, {}, true});
    then(PrefixSum{starts, factors.rows(), entries});
  }
};

} // namespace mgpu
