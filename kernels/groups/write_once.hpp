// A value in zeroed memory that one thread writes once, and others poll with no fence. It is half
// the size of a Mailbox, which has rounds.
#pragma once

#include "backends/device/target.hpp"

namespace mgpu {

// The bits are stored XORed with a rare NaN, so that only that one looks absent. It loses its
// lowest bit.
template <class T> struct WriteOnce {
  static constexpr int count = (sizeof(T) + 7) / 8;
  static constexpr uint64_t absent = 0xfff7a5a5'fff7a5a5;
  uint64_t words[count];

  __device__ void post(T value) {
    uint64_t parts[count] = {};
    __builtin_memcpy(parts, &value, sizeof(value));
#pragma unroll
    for (int i = 0; i < count; ++i)
      target::store_relaxed(&words[i], max<uint64_t>(parts[i] ^ absent, 1));
  }

  // A copy as it is now. Nothing waits for these loads until that is used.
  __device__ WriteOnce seen() const {
    WriteOnce copy;
#pragma unroll
    for (int i = 0; i < count; ++i)
      copy.words[i] = target::load_relaxed(&words[i]);
    return copy;
  }

  // These two are for such a copy.
  constexpr bool has_arrived() const { return words[0] != 0 && words[count - 1] != 0; }
  __device__ T value() const {
    const uint64_t parts[] = {words[0] ^ absent, words[count - 1] ^ absent};
    T value;
    __builtin_memcpy(static_cast<void *>(&value), parts, sizeof(value));
    return value;
  }
};

} // namespace mgpu
