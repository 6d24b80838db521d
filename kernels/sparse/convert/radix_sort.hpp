#pragma once

#include "kernels/operation/operation.hpp"

namespace mgpu {

// Sorts keys from 0 to limit - 1, with their items. Equal keys keep their order.
struct RadixSort {
  Int *keys, *items;
  Int count, limit;
};

} // namespace mgpu
