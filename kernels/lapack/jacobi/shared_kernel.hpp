// The base of batch kernels in which a Segment or a Block runs Jacobi's method in shared memory. A
// problem that has converged is left alone, so its bits do not depend on its neighbours.
#pragma once

#include "kernels/groups/segment.hpp"
#include "kernels/lapack/jacobi/rotation.hpp"
#include "kernels/numerics/scaling.hpp"
#include "kernels/operation/staging.hpp"

namespace mgpu::jacobi_impl {

// A lane's share of two columns. It loads several rows first, since a store may alias a later load.
template <class T>
__device__ void rotate_columns(const JacobiRotation<T> &rotation, T *x, T *y, int part, int parts,
                               int rows) {
  struct Row {
    T x, y;
  };
  read_ahead<4, int>(
      part, rows, parts, [&](int i) { return Row{by_parts(x[i]), by_parts(y[i])}; },
      [&](int i, Row row) {
        rotation.apply(row.x, row.y);
        if (i < rows) {
          x[i] = by_parts(row.x);
          y[i] = by_parts(row.y);
        }
      });
}

// With more threads, the block has one problem.
template <class Operation, class T, int Threads = 64>
struct JacobiKernel : BatchKernel<Operation, Threads> {
  static constexpr bool has_segments = Threads == 64;
  static constexpr int bytes =
      has_segments ? 35 << 10 : 62 << 10; // the first holds two of order 32
  static constexpr BlockShape shape(Gpu) { return {Threads, bytes}; }

  // The lanes for each pair of a round, or 0 if a problem of so many elements does not fit.
  static constexpr int lanes_for(Int cols, Offset elements) {
    const int pairs = width_for(cols, 1);
    for (int width = has_segments ? pairs : Threads;
         width <= (has_segments ? Segment::widest : Threads); width *= 2)
      if (Threads / width * elements * Offset(sizeof(T)) <= bytes)
        return width / pairs;
    return 0;
  }
  static constexpr int width_for(Int cols, int lanes) {
    return power_of_two_for(even(cols) / 2, 1024) * lanes;
  }

  __device__ auto group() const {
    if constexpr (has_segments)
      return Segment(int(this->threads_each));
    else
      return Block<Threads>();
  }
  __device__ T *memory(Offset elements) const {
    return static_cast<T *>(target::block_memory<bytes>()) +
           target::block_rank() / this->threads_each * int(elements);
  }

  // The place of a value in the ascending order.
  template <class Value> __device__ static int place_of(int own, int count, Value value) {
    int place = 0;
    for (int other = 0; other < count; ++other)
      place += value(other) < value(own) || (value(other) == value(own) && other < own) ? 1 : 0;
    return place;
  }
};

} // namespace mgpu::jacobi_impl
