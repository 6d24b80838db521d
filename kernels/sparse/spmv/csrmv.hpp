#pragma once

#include "kernels/sparse/spmm/spmm.hpp"
#include "kernels/sparse/spmv/partition.hpp"

namespace mgpu {

// The product of a CSR matrix with one contiguous vector.
template <class T> struct Csrmv {
  Spmm<T> product;
  const Int *plan =
      nullptr; // a Partition. Only a whole GPU uses it, and a wrong one costs only time.
};

} // namespace mgpu
