#pragma once

#include <stddef.h>

namespace mgpu {

// Where a host call's info or value goes. Null, with no bytes, if it has none.
struct ResultSlot {
  void *place = nullptr;
  size_t bytes = 0;
  bool is_only_written = false; // see ResultWord
};

// A call's scalar output, if it has one. `redirect` makes the call write it to another place.
struct ScalarSlot {
  void *place = nullptr;
  size_t bytes = 0;
  void *call = nullptr;
  void (*redirect)(void *call, void *place) = nullptr;
};

} // namespace mgpu
