// Some columns of a band in a block's shared memory. A factorisation slides such a window along the
// band, so that its chain of dependent steps never waits for global memory.
#pragma once

#include "kernels/groups/grid.hpp"
#include "kernels/groups/loops.hpp"

namespace mgpu::banded_impl {

// Less what the block's collectives use.
constexpr int window_bytes(Gpu gpu) { return most_shared_bytes(gpu) - 2048; }

template <class T> struct Window {
  T *memory;
  Band<T> band;
  Int first; // column
  int cols;

  static constexpr Offset height_of(const Band<T> &band) {
    return (Offset(band.below) + band.above + 1) | 1;
  }
  static constexpr Int cols_that_fit(const Band<T> &band, Offset bytes) {
    return Int(bytes / Offset(sizeof(T)) / height_of(band));
  }

  __device__ int height() const { return int(height_of(band)); }
  // The diagonal element of the window's column j. Element (i, j + 1) lies height - 1 after (i, j).
  __device__ T *diagonal(int j) const { return memory + j * height() + int(band.above); }

  // Elements outside the matrix become 0. It ends with a barrier.
  template <int Threads> __device__ void load() const {
    read_ahead<sizeof(T) == 16 ? 4 : 8>(
        target::block_rank(), cols * height(), Threads,
        [&](int e) { return exists(e) ? by_parts(stored(e)) : T(0); },
        [&](int e, T value) {
          if (e < cols * height())
            memory[e] = by_parts(value);
        });
    target::block_barrier();
  }

  // Stores finished(j, rows below the diagonal, element). It ends with a barrier.
  template <int Threads, class Finished> __device__ void store(Finished finished) const {
    for (int e = target::block_rank(); e < cols * height(); e += Threads)
      if (exists(e))
        stored(e) = finished(e / height(), offset(e), by_parts(memory[e]));
    target::block_barrier();
  }

private:
  __device__ int offset(int e) const { return e % height() - int(band.above); }
  __device__ Int row(int e) const { return first + e / height() + offset(e); }
  __device__ bool exists(int e) const {
    return offset(e) <= band.below && row(e) >= 0 && row(e) < band.rows();
  }
  __device__ T &stored(int e) const { return band.matrix(row(e), first + e / height()); }
};

} // namespace mgpu::banded_impl
