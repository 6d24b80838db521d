// A plain oracle for sparse matrices, and calls with indices of either width.
#pragma once

#include "tests/support/sparse.hpp"

#include <map>

namespace mgpu::test {

// A value, and the sum of the sizes of its terms.
struct Sum {
  Wide value = 0;
  long double size = 0;

  void add(Wide term) { value += term, size += abs(term); }
};

struct EntryTable {
  int n, base;
  std::vector<std::map<int, Sum>> rows;

  EntryTable(int m, int n, int base) : n(n), base(base), rows(m) {}
  template <class T> explicit EntryTable(const Sparse<T> &a) : EntryTable(a.m, a.n, a.base) {
    add(1, a);
  }

  template <class T> void add(Wide factor, const Sparse<T> &a) {
    for (int at = 0; at < a.entries(); ++at)
      rows[a.rows[at] - base][a.columns[at] - base].add(factor * wide(a.values[at]));
  }

  template <class T> Sparse<T> sparse() const {
    Sparse<T> a{int(rows.size()), n, base};
    for (const auto &row : rows) {
      for (const auto &[column, sum] : row)
        a.add(column, number<T>(double(sum.value.real()), double(sum.value.imag())));
      a.end_row();
    }
    return a;
  }

  template <class T> testing::AssertionResult has_values(const std::vector<T> &values) const {
    auto ours = values.begin();
    for (const auto &row : rows)
      for (const auto &[column, sum] : row)
        if (const Wide value = wide(*ours++);
            !(abs(value - sum.value) <= 16 * epsilon<T> * sum.size))
          return testing::AssertionFailure() << "entry (" << &row - rows.data() << ", " << column
                                             << ") is " << value << ", not " << sum.value;
    return testing::AssertionSuccess();
  }
};

class PlacedIndices {
public:
  PlacedIndices(const Memory &memory, const std::vector<int> &indices, bool is_wide)
      : is_wide_(is_wide), narrow_(memory, is_wide ? std::vector<int>() : indices, 0),
        wide_(memory, is_wide ? widened(indices) : std::vector<int64_t>(), 0) {}

  operator int *() const { return narrow_.get(); }
  operator int64_t *() const { return wide_.get(); }
  std::vector<int> values() const {
    const std::vector<int64_t> wide = wide_.values();
    return is_wide_ ? std::vector<int>(wide.begin(), wide.end()) : narrow_.values();
  }

private:
  bool is_wide_;
  Placed<int> narrow_;
  Placed<int64_t> wide_;
};

template <class T> struct PlacedCsr {
  int nnz;
  Placed<T> values;
  PlacedIndices starts, columns;
};

class EitherWidthAtSite : public SparseAtSite {
protected:
  bool is_wide() const { return round % 3 == 1; }
  bool has_host_calls() const { return is_whole_processor() || site.launches_kernels; }

  PlacedIndices indices(const std::vector<int> &given) const {
    return {site.memory, given, is_wide()};
  }
  PlacedIndices spoilt_indices(size_t count) const { return indices(std::vector<int>(count, -7)); }
  template <class T> PlacedCsr<T> placed(const Sparse<T> &a) {
    return {a.entries(), place(a.values), indices(a.starts), indices(a.columns)};
  }
  // With the row pointers of `a`, for a routine to fill in.
  template <class T> PlacedCsr<T> room_for(const Sparse<T> &a) {
    return {a.entries(), place(std::vector<T>(a.values.size(), not_a_number<T>)), indices(a.starts),
            spoilt_indices(a.entries())};
  }

  template <class Narrow, class Long> int run(const auto &...arguments) {
    return is_wide() ? site.run(Long{arguments...}) : site.run(Narrow{arguments...});
  }

  // call(new_nnz, new_row_ptr) runs a routine `_nnz`.
  template <class T> void expect_size(const Sparse<T> &expected, auto call) {
    const PlacedIndices nnz = spoilt_indices(1), starts = spoilt_indices(expected.m + 1);
    EXPECT_EQ(call(nnz, starts), 0);
    EXPECT_EQ(nnz.values()[0], expected.entries());
    EXPECT_TRUE(starts.values() == expected.starts);
  }

  template <class T> Sparse<T> with_base(Sparse<T> a, int base) {
    for (std::vector<int> *array : {&a.starts, &a.rows, &a.columns})
      for (int &index : *array)
        index += base - a.base;
    a.base = base;
    return a;
  }

  // Rows for a few lanes, a wave, a block, and many blocks.
  template <class T> Sparse<T> with_long_rows(int m, int n) {
    const std::map<int, int> lengths = {{1, 70}, {2, 300}, {m / 2, 1500}, {m - 1, 5000}};
    return sparse<T>(m, n,
                     [&](int i) { return lengths.contains(i) ? lengths.at(i) : between(0, 4); });
  }
};

} // namespace mgpu::test
