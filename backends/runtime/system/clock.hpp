#pragma once

#include <stdint.h>
#include <time.h>

namespace mgpu {

inline int64_t nanoseconds_now() {
  timespec now = {};
  clock_gettime(CLOCK_MONOTONIC, &now);
  return int64_t(now.tv_sec) * 1'000'000'000 + now.tv_nsec;
}

// A tick is a nanosecond at most. The system's clock would take over half of a forwarded call.
inline uint64_t ticks_now() {
#ifdef __x86_64__
  return __builtin_readcyclecounter();
#else
  return nanoseconds_now();
#endif
}

} // namespace mgpu
