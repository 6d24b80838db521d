// One panel of the blocked factorisation (lasyf). The rest of the matrix is not updated until the
// panel ends: its true value is A - L mirror(W), with W = L D. A pair may reach one column past the
// panel, so L and W have a column more, and the next panel then starts one later.
#pragma once

#include "kernels/groups/grid.hpp"
#include "kernels/lapack/indefinite/pivoting.hpp"

namespace mgpu::indefinite_impl {

template <class T> struct LdlPanelKernel {
  static constexpr int threads = 512, width = 32;
  Matrix<T> a, l,
      w; // from the panel's first row. l has the later interchanges, unlike a's columns.
  Symmetry symmetry;
  LdlPivots<Int> pivots;
  Int *starts; // this panel's first column, and the next one's
  Int *info;
  GridBarrier *barrier;

  static constexpr BlockShape shape(Gpu) { return {threads, 0, true}; }

  template <Gpu> __device__ void run() const {
    const Grid<threads> grid(barrier);
    const Int start = starts[0], offset = pivots.order - a.rows;
    Int k = start;
#pragma nounroll
    while (k < min<Int>(width, a.rows)) {
      update_column(grid, start, k, k, k);
      const Pivot pivot =
          choose_pivot(grid, w.column(k).from(k), symmetry, pivots.is_reversed, [&](Int j) {
            update_column(grid, start, k, k + j, k + 1);
            return [&](Offset i) { return by_parts(w(k + i, k + 1)); };
          });
      if (pivot.partner > 0)
        bring_forward(grid, start, k, pivot);
      store_columns(grid, k, pivot);
      if (grid.rank() == 0) {
        pivots.set(offset + k, pivot.width, offset + k + pivot.partner);
        if (pivot.is_zero && *info == 0)
          *info = pivots.place(offset + k) + 1;
      }
      k += pivot.width;
    }
    // The update must leave out the columns that the panel has not had, and the row that it has.
    for_each_element(grid, a.rows, width + 1, [&](Offset i, Offset j) {
      if (j < start || j >= k || i < k)
        l(i, j) = w(i, j) = T(0);
    });
    if (grid.rank() == 0)
      starts[1] = k - width;
  }

private:
  // Column `to` of w gets the true column j, from row k on.
  __device__ void update_column(const Grid<threads> &grid, Int start, Int k, Int j, Int to) const {
    for_each_index(grid, k, a.rows, [&](Offset i) {
      T sum = mirrored_value(lower_triangle(a), symmetry, i, j);
#pragma unroll 8
      for (Int p = start; p < k; ++p)
        sum = multiply_add(-l(i, p), mirror(symmetry, by_parts(w(j, p))), sum);
      w(i, to) = select(i == j, on_diagonal(symmetry, sum), sum);
    });
    grid.sync();
  }

  __device__ void bring_forward(const Grid<threads> &grid, Int start, Int k, Pivot pivot) const {
    const Int p = k + pivot.width - 1, q = k + pivot.partner;
    interchange(grid, a.block(k, k, a.rows - k, a.rows - k), symmetry, p - k, q - k);
    for_each_index(grid, start, k + 2, [&](Offset j) {
      if (j < k)
        swap(l(p, j), l(q, j));
      swap(w(p, j), w(q, j));
    });
    grid.sync();
    if (pivot.width == 2)
      return;
    for_each_index(grid, k, a.rows, [&](Offset i) { w(i, k) = by_parts(w(i, k + 1)); });
    grid.sync();
  }

  __device__ void store_columns(const Grid<threads> &grid, Int k, Pivot pivot) const {
    const Int last = k + pivot.width - 1;
    const PivotBlock<T> block(w.block(k, k, pivot.width, pivot.width), symmetry);
    for_each_index(grid, k, a.rows, [&](Offset i) {
      const T first = by_parts(w(i, k)), second = by_parts(w(i, last));
      T x = mirror(symmetry, first), y = mirror(symmetry, second);
      block.solve(x, y);
      const bool is_of_l = i > last && !pivot.is_zero;
      l(i, last) = select(is_of_l, mirror(symmetry, y), T(0));
      l(i, k) = select(is_of_l, mirror(symmetry, x), T(0));
      if (i >= last)
        a(i, last) = select(is_of_l, mirror(symmetry, y), second);
      a(i, k) = select(is_of_l, mirror(symmetry, x), first);
    });
    grid.sync();
  }
};

} // namespace mgpu::indefinite_impl
