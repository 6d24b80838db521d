#pragma once

#include "kernels/sparse/pattern/prefix_sum.hpp"

namespace mgpu {

// Writes the lengths of the rows of a + b, as PrefixSum takes them. The info is the first row whose
// columns do not rise, in either matrix.
struct SumLengths {
  Pattern a, b;
  NewIndices starts;
};

struct SumSize {
  SumLengths lengths;
  NewIndices entries;

  template <class Then> __device__ void steps(Then &then) const {
    then(lengths);
    then(PrefixSum{lengths.starts, lengths.a.rows, entries});
  }
};

} // namespace mgpu
