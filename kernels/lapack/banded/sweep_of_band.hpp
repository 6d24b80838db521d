#pragma once

#include "kernels/blas/banded/sliding_window.hpp"
#include "kernels/lapack/banded/narrow_band.hpp"

namespace mgpu::banded_impl {

// What the factorisations share: their items are the band's columns.
template <class T> struct SweepOfBand {
  using Value = T;
  static constexpr int threads = 256, loads_ahead = sizeof(T) == 16 ? 4 : 8, least_steps = 96;

  Band<T> a;
  Int *info;

  constexpr Int steps() const { return min(a.rows(), a.cols()); }
  static constexpr Int problems() { return 1; }
  constexpr int height() const { return int(height_of(a)); }
  __device__ T *address(int /*problem*/, Offset col, int e) const {
    const Offset row = col + e - a.above;
    const bool exists = e - a.above <= a.below && row >= 0 && row < a.rows() && col < a.cols();
    return exists ? &a.matrix(row, col) : nullptr;
  }

protected:
  // Element (i, j + 1) lies height - 1 after (i, j).
  __device__ T *diagonal(const Window<T> &window, int j) const {
    return window.items + j * height() + int(a.above);
  }
};

} // namespace mgpu::banded_impl
