// A batch whose problems differ in their sizes, options and scalars too. Each takes those from the
// model of its group, in a table on the GPU.
#pragma once

#include "kernels/operation/batch.hpp"

namespace mgpu {

constexpr Int least_mixed_order = 16, largest_mixed_order = 256;
// A larger group fills a GPU in a launch of its own.
constexpr Offset largest_mixed_group = 4096;

// The mixed_order of problems that make one pass over so many elements: the side of a square that
// holds them, as a power of two. A group with more problems or work repays a launch of its own.
constexpr Int mixed_order_of_pass(Offset elements, Offset count) {
  if (count > 512 || elements > largest_mixed_order * largest_mixed_order ||
      elements * count > 1 << 20)
    return 0;
  const int bits = 32 - __builtin_clz(unsigned(max<Offset>(elements, 2)) - 1);
  return Int(1) << divide_up(bits, 2);
}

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

template <class Operation> struct Yield<MixedBatch<Operation>> : Yield<Operation> {};

} // namespace mgpu
