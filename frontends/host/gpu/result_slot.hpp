#pragma once

#include <stddef.h>

namespace mgpu {

// Where a host call's info or value goes. Null, with no bytes, if it has none.
struct ResultSlot {
  void *place = nullptr;
  size_t bytes = 0;
  bool is_only_written = false; // see ResultWord
};

} // namespace mgpu
