// The sparsity pattern of a CSR or COO matrix, and its validation.
#pragma once

#include "kernels/operation/operation.hpp"

namespace mgpu {

// An array of 32- or 64-bit indices with a base of 0 or 1. Inside a kernel, the user's link folds
// the test of the width.
struct Indices {
  const void *data;
  int base;
  bool is_wide;

  Indices() = default;
  template <class I>
  constexpr Indices(const I *data, Int base)
      : data(data), base(int(base)), is_wide(sizeof(I) == 8) {}

  // The index with its base subtracted.
  constexpr Offset operator[](Offset i) const {
    return is_wide ? Offset(uint64_t(static_cast<const int64_t *>(data)[i]) - base)
                   : Offset(static_cast<const int32_t *>(data)[i]) - base;
  }
};

// The first index from `low` on at which a monotone test holds, or else `high`. The steps double
// before they halve, so that a result near `low` is found quickly.
template <class Test> __device__ Offset galloping_search(Offset low, Offset high, Test holds) {
  Offset step = 1;
  for (; low + step <= high && !holds(low + step - 1); step *= 2)
    low += step;
  for (high = min(high, low + step - 1); low < high;)
    if (const Offset middle = (low + high) / 2; holds(middle))
      high = middle;
    else
      low = middle + 1;
  return low;
}

// Columns may be unsorted and repeated.
struct Pattern {
  Int rows, cols;
  Offset entries;
  Indices starts, columns; // in COO form, `starts` has each entry's row
  bool is_coo = false;

  constexpr Offset first_entry() const { return is_coo || entries == 0 ? 0 : starts[0]; }
  constexpr Offset end_entry() const { return is_coo || entries == 0 ? entries : starts[rows]; }

  // The row that holds an entry. In CSR form this is a search, which begins at row `from`.
  __device__ Offset row_of(Offset entry, Offset from = 0) const {
    return is_coo ? starts[entry] : galloping_search(from, rows - 1, [&](Offset row) {
      return starts[row + 1] > entry;
    });
  }
};

constexpr bool has_room(Offset entries, Int rows, Int cols) {
  return entries == 0 || (entries > 0 && rows > 0 && cols > 0);
}

// Validates a pattern. The info counts from 1. It names the first row (in COO form, entry) with a
// bad row pointer or row index, or if there is none, the first with a bad column index.
struct CheckPattern {
  Pattern pattern;
  bool with_columns = true;
  bool may_skip_entries = true; // before the first row, as in a slice of a larger matrix

  constexpr Offset breadth() const { return max<Offset>(pattern.rows, pattern.entries / 4); }
};

} // namespace mgpu
