// What Hopper's copy engine (TMA) needs to fetch boxes from a batch of matrices.
#pragma once

#include "backends/core/language.hpp"

namespace mgpu {

// A box has lines of 128 bytes, which arrive swizzled. Elements beyond the sizes arrive as zeros.
struct TensorLayout {
  const void *data; // aligned to 16 bytes, like the strides
  int element_bytes, box_lines;
  uint64_t sizes[3], strides[2]; // elements, lines and matrices; the bytes between the last two
};

struct alignas(64) TensorMap {
  unsigned char opaque[128];
};

} // namespace mgpu
