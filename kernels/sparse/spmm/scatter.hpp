#pragma once

#include "kernels/sparse/spmm/spmm.hpp"

namespace mgpu {

// y += alpha * op(a) * x, by atomic adds.
template <class T> struct Scatter {
  Spmm<T> product;
};

} // namespace mgpu
