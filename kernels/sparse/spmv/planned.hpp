#pragma once

#include "kernels/sparse/spmv/csrmv.hpp"
#include "kernels/sparse/spmv/partition.hpp"

namespace mgpu {

// A Csrmv with a merge-path Partition. Only a whole GPU uses the partition, and a wrong one costs
// only time.
template <class T> struct PlannedCsrmv {
  Spmm<T> product;
  const Int *partition;
};

} // namespace mgpu
