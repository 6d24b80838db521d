// The routines and sizes for which a tuning table chooses the vendor's library.
#pragma once

#include "backends/core/language.hpp"
#include "backends/runtime/system/failure.hpp"

namespace mgpu {

struct VendorRange {
  char routine[24]; // such as dgetrf or dgetrf_batch
  Int least, most;
};

struct VendorRanges {
  static constexpr int capacity = 256;

  VendorRange each[capacity];
  int count;
  mutable uint32_t calls_taken; // by which mgpu-tune sees that a vendor has computed

  const VendorRange *begin() const { return each; }
  const VendorRange *end() const { return each + count; }

  // Whether one range has all sizes of a call.
  bool holds(const char *routine, bool is_batch, Int least, Int most) const {
    const size_t length = strlen(routine);
    for (const VendorRange &range : *this)
      if (range.least <= least && most <= range.most &&
          strncmp(range.routine, routine, length) == 0 &&
          strcmp(range.routine + length, is_batch ? "_batch" : "") == 0)
        return true;
    return false;
  }
};

} // namespace mgpu
