// The sparsity pattern of a CSR or COO matrix, and its validation.
#pragma once

#include "kernels/operation/operation.hpp"

namespace mgpu {

// Valid rows or columns, which fit an Int, from some entry on. Of a wider index it reads the low
// half, so one kernel serves both widths with no branch.
struct NarrowIndices {
  using Word [[gnu::may_alias]] = Int;

  const char *first;
  unsigned spacing;
  Int base;

  constexpr Int stored(Unsigned i) const {
    const void *const word = first + uint64_t(i) * spacing;
    return *static_cast<const Word *>(word);
  }
  constexpr Int operator[](Unsigned i) const { return stored(i) - base; }

  // These two are for a run that rises. The first gives the last that is not above `index`, or else
  // 0.
  constexpr Unsigned last_up_to(Unsigned count, Int index) const {
    Unsigned i = 0;
#pragma nounroll
    for (; count > 1; count -= count / 2)
      i += stored(i + count / 2) <= index + base ? count / 2 : 0;
    return i;
  }
  // -1 if it is not there.
  constexpr Int find(Unsigned count, Int index) const {
    const Unsigned i = last_up_to(count, index);
    return count > 0 && (*this)[i] == index ? Int(i) : -1;
  }
};

// An array of 32- or 64-bit indices with a base of 0 or 1. Inside a kernel, the user's link folds
// the test of the width.
struct Indices {
  const void *data;
  int base;
  bool is_wide;

  Indices() = default;
  constexpr Indices(const void *data, int base, bool is_wide)
      : data(data), base(base), is_wide(is_wide) {}
  template <class I>
  constexpr Indices(const I *data, Int base)
      : data(data), base(int(base)), is_wide(sizeof(I) == 8) {}

  // The index with its base subtracted.
  constexpr Offset operator[](Offset i) const {
    return is_wide ? Offset(uint64_t(static_cast<const int64_t *>(data)[i]) - base)
                   : Offset(static_cast<const int32_t *>(data)[i]) - base;
  }
  constexpr NarrowIndices from(Offset i) const {
    const unsigned spacing = is_wide ? 8 : 4;
    return {static_cast<const char *>(data) + i * spacing, spacing, base};
  }
  constexpr Int narrow(Offset i) const { return from(i)[0]; }
};

// An array of indices that an operation writes.
struct NewIndices : Indices {
  NewIndices() = default;
  constexpr explicit NewIndices(Indices place) : Indices(place) {}
  template <class I> constexpr NewIndices(I *data, Int base) : Indices(data, base) {}

  template <class I> constexpr I *as() const { return static_cast<I *>(const_cast<void *>(data)); }
  constexpr Offset largest() const { return (is_wide ? INT64_MAX : INT32_MAX) - base; }
  constexpr void set(Offset i, Offset index) const {
    if (is_wide)
      as<int64_t>()[i] = index + base;
    else
      as<int32_t>()[i] = int32_t(index + base);
  }
};

// Consecutive entries, such as those of a row.
struct Entries {
  Offset first = 0, count = 0;

  constexpr Offset end() const { return first + count; }
  constexpr Entries from(Offset i) const { return {first + i, count - i}; }
};

constexpr Entries entries_of(const Indices &starts, Offset row) {
  const Offset first = starts[row];
  return {first, starts[row + 1] - first};
}

// The entry that has the column, or -1. Their columns rise, so that an Int counts them.
constexpr Offset find_column(const Indices &columns, Entries entries, Int column) {
  const Int i = columns.from(entries.first).find(Unsigned(entries.count), column);
  return i < 0 ? -1 : entries.first + i;
}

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

  constexpr Entries row(Offset i) const { return entries_of(starts, i); }
  constexpr Offset average_row() const { return divide_up<Offset>(entries, max<Int>(rows, 1)); }

  // The row that holds an entry. In CSR form this is a search, which begins at row `from`.
  __device__ Offset row_of(Offset entry, Offset from = 0) const {
    return is_coo ? starts[entry] : galloping_search(from, rows - 1, [&](Offset row) {
      return starts[row + 1] > entry;
    });
  }
};

// The arrays of a CSR matrix that an operation writes.
template <class T> struct NewCsr {
  T *values;
  NewIndices starts, columns;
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

  constexpr Offset lines() const { return pattern.is_coo ? pattern.entries : pattern.rows; }
  constexpr bool is_good_line(Offset i) const {
    const Pattern &a = pattern;
    const Offset start = a.starts[i];
    if (a.is_coo)
      return start >= 0 && start < a.rows;
    const Offset end = a.starts[i + 1];
    return start >= 0 && start <= end && (i + 1 < a.rows ? end <= a.entries : end == a.entries) &&
           (i > 0 || start == 0 || may_skip_entries);
  }
  constexpr bool is_good_column(Offset at) const {
    return uint64_t(pattern.columns[at]) < uint64_t(pattern.cols);
  }
  // From the first bad line and entry, which are lines() and pattern.entries if there is none.
  __device__ Int info(Offset line, Offset entry) const {
    if (line < lines())
      return at_most_int(line + 1);
    return entry == pattern.entries
               ? 0
               : at_most_int((pattern.is_coo ? entry : pattern.row_of(entry)) + 1);
  }
};

} // namespace mgpu
