#pragma once

#include "kernels/sparse/spmv/csrmv.hpp"
#include "kernels/sparse/spmv/partition.hpp"

namespace mgpu {

// Only a whole GPU uses the partition, and only as a hint.
template <class T> struct PlannedCsrmv {
  Spmm<T> product;
  const Int *partition;
};

} // namespace mgpu
