// Sums over sparse rows as in CSR-vector, where a row has a power of two of neighbouring lanes.
#pragma once

#include "kernels/groups/loops.hpp"
#include "kernels/sparse/pattern/pattern.hpp"

namespace mgpu::sparse_impl {

// How many entries a lane loads before it uses the first.
constexpr int csr_loads_in_flight = 4;

// Enough lanes to take an average row in one round of loads.
constexpr int lanes_per_row(const Pattern &a, int most, int loads = csr_loads_in_flight) {
  int lanes = 1;
  while (lanes < most && Offset(lanes) * loads * a.rows < a.entries)
    lanes *= 2;
  return lanes;
}

template <Workers Group> __device__ int lanes_per_row(const Group &group, const Pattern &a) {
  return lanes_per_row(a, group.reference ? 1
                                          : min(group.size() & -group.size(), target::wave_size()));
}

// Calls finish(row, sum) in one thread, with the sum of part(row, lane) over the row's lanes.
template <Workers Group, class Part, class Finish>
__device__ void sum_rows(const Group &group, Offset rows, int lanes, Part part, Finish finish) {
  const auto wave = group.wave();
  const int shift = __builtin_ctz(lanes), lane = group.rank() & (lanes - 1);
  // The whole wave stays in the loop for the reduction.
  for (Offset row = group.rank() >> shift; row - (wave.rank() >> shift) < rows;
       row += group.size() >> shift) {
    const auto own = row < rows ? part(row, lane) : decltype(part(row, lane))(0);
    const auto sum = wave.reduce_segments(own, lanes, plus);
    if (row < rows && lane == 0)
      finish(row, sum);
  }
}

// An atomic add of a real or complex number. The order of the additions, and so the rounding, may
// differ between runs.
template <class T> __device__ void add_atomically(T *to, T value) {
  if constexpr (is_complex<T>) {
    target::atomic_add(&to->re, value.re);
    target::atomic_add(&to->im, value.im);
  } else {
    target::atomic_add(to, value);
  }
}

} // namespace mgpu::sparse_impl
