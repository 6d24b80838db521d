#pragma once

#include "kernels/sparse/walks/row_groups.hpp"

namespace mgpu::sparse_impl {

// Sorts `count` items in a group's memory. order(i, j), with i < j, swaps the two if they are out
// of order. In this form of the bitonic network all comparisons point one way, so it needs no
// padding.
template <class Group, class Order>
__device__ void bitonic_sort(const Group &group, int count, Order order) {
#pragma nounroll
  for (int half = 1; group.any(half < count); half *= 2)
#pragma nounroll
    for (int distance = half, flip = 2 * half - 1; distance > 0; flip = distance /= 2) {
#pragma nounroll
      for (int pair = group.rank(), i = 0; (i = pair + (pair & -distance)) < count;
           pair += group.size())
        if ((i ^ flip) < count)
          order(i, i ^ flip);
      group.sync();
    }
}

} // namespace mgpu::sparse_impl
