#pragma once

#include "backends/launch/queue.hpp"
#include "kernels/auxiliary/lacpy.hpp"

namespace mgpu::sparse_impl {

// Zeroes an array that may be longer than an Int counts.
template <class T> void clear(Queue &queue, T *values, Offset count) {
  constexpr Offset most = 1 << 30;
  for (Offset first = 0; first < count; first += most)
    enqueue(queue,
            Laset<T>{{{values + first, Int(min(most, count - first)), 1, 1, 0}}, T(0), T(0)});
}

} // namespace mgpu::sparse_impl
