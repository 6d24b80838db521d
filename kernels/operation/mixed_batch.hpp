// A batch whose problems differ in their sizes, options and scalars too. Each takes those from the
// model of its group, in a table on the GPU.
#pragma once

#include "kernels/operation/batch.hpp"

namespace mgpu {

constexpr Int least_mixed_order = 16, largest_mixed_order = 256;
// A larger group fills a GPU in a launch of its own.
constexpr Offset largest_mixed_group = 4096;

struct MixedMember {
  uint32_t model, place; // in the models, and in the lists and infos
};

template <class Operation> struct MixedBatch {
  // A power of two. Unless it is the least, all members' orders are above half of it.
  Int order;
  Batch<Operation> all; // with any of the models
  const Operation *models;
  const MixedMember *members;
  Offset count;
};

} // namespace mgpu
