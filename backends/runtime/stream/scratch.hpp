// Memory that a GPU keeps between blocking calls, so that a small call is one launch and a wait.
// Allocating and clearing workspace, and copying a result, each take as long as that launch.
#pragma once

#include "backends/core/language.hpp"

namespace mgpu {

// One call has it at a time. That call waits for its work, so the next may be on any stream.
struct Scratch {
  static constexpr size_t device_bytes = 1 << 20, pinned_bytes = 4096;
  static constexpr size_t bytes_for_a_call = 128 << 10;
  static constexpr int most_for_a_gpu = 16;

  bool is_taken;
  uint64_t context;
  // Calls take their parts in turn, and one memset clears it for many of them.
  char *on_device;
  size_t used;
  void *pinned;
};

} // namespace mgpu
