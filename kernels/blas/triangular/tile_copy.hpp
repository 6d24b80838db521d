#pragma once

#include "backends/device/target.hpp"
#include "kernels/views/matrix.hpp"

namespace mgpu::triangular_impl {

// A thread's elements of a square tile, when a block copies it with coalesced accesses: it keeps
// its place along the contiguous lines, and takes every few lines.
template <int Order, int Threads, bool ByColumns> struct TileCopy {
  static constexpr int step = Threads / Order, at_once = min(16, Order / step);

  // Calls visit(row, col, address in `a`) for the first `rows` and `cols`, rounded up.
  template <class T, class Visit>
  MGPU_EARLY_INLINE __device__ static void for_each(Matrix<T> a, int rows, int cols, Visit visit) {
    for_batches(a, rows, cols,
                [&](auto each) { each([&](int, int i, int j, T *place) { visit(i, j, place); }); });
  }

  // Calls use(row, col, element), with 0 for an element that does not `exist`.
  template <class T, class Exists, class Use>
  MGPU_EARLY_INLINE __device__ static void load(Matrix<T> a, int rows, int cols, Exists exists,
                                                Use use) {
    for_batches(a, rows, cols, [&](auto each) {
      __remove_const(T) values[at_once] = {};
      each([&](int e, int i, int j, T *place) {
        if (exists(i, j))
          values[e] = by_parts(*place);
      });
      each([&](int e, int i, int j, T * /*place*/) { use(i, j, by_parts(values[e])); });
    });
  }

private:
  template <class T, class Batch>
  MGPU_EARLY_INLINE __device__ static void for_batches(Matrix<T> a, int rows, int cols,
                                                       Batch batch) {
    const auto along = int(unsigned(target::block_rank()) % Order),
               own = int(unsigned(target::block_rank()) / Order);
    const Offset stride = step * (ByColumns ? a.col_stride : a.row_stride);
    T *first = ByColumns ? a.address(along, own) : a.address(own, along);
#pragma nounroll
    for (int done = 0; done < (ByColumns ? cols : rows);
         done += at_once * step, first += at_once * stride)
      batch([&](auto visit) MGPU_EARLY_INLINE {
#pragma unroll
        for (int e = 0; e < at_once; ++e) {
          const int line = done + own + e * step;
          visit(e, ByColumns ? along : line, ByColumns ? line : along, first + e * stride);
        }
      });
  }
};

} // namespace mgpu::triangular_impl
