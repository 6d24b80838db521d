// Memory that a GPU keeps between calls, so that a small call is one launch, and perhaps a wait.
// Allocating and clearing workspace, and copying a result, each take as long as that launch.
#pragma once

#include "backends/core/language.hpp"

namespace mgpu {

// One call has it at a time. If that call waits for its work, the next may be on any stream.
// Otherwise it stays with its stream, whose order keeps the calls apart.
struct Scratch {
  static constexpr size_t device_bytes = 1 << 20, pinned_bytes = 4096;
  static constexpr size_t bytes_for_a_call = 128 << 10;
  static constexpr int most_for_a_gpu = 16;

  bool is_taken;
  uint64_t context, stream;
  // Calls take their parts in turn, and one memset clears it for many of them.
  char *on_device;
  size_t used;
  void *pinned;
};

} // namespace mgpu
