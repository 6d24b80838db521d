#pragma once

#include "kernels/operation/operation.hpp"

namespace mgpu {

// A stable sort of key-value pairs, whose keys lie from 0 to limit - 1.
struct RadixSort {
  Int *keys, *items;
  Int count, limit;
};

} // namespace mgpu
