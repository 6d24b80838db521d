#pragma once

#include "kernels/sparse/spmm/spmm.hpp"

namespace mgpu {

// The product of a CSR matrix with one contiguous vector.
template <class T> struct Csrmv {
  Spmm<T> product;
};

} // namespace mgpu
