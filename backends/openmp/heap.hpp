// The allocator behind AMD's device malloc: next-fit, with a bitmap of 16-byte granules. It is
// lock-free, since the lanes of a wave cannot wait for each other.
#pragma once

#include "backends/core/language.hpp"

namespace mgpu::openmp {

// A zero-initialised Heap is empty. Fences has acquire() and release(), which order a block's
// accesses from one owner to the next.
template <size_t Bytes, class Fences> class Heap {
public:
  // Returns null if there is no room. It is sure to find a gap that exceeds the block by 1/4096 of
  // the heap.
  void *allocate(size_t bytes) {
    if (bytes > Bytes - sizeof(Granule))
      return nullptr;
    const uint32_t length = 1 + divide_up(bytes, sizeof(Granule));
    const uint32_t places = granules - length + 1;
    // Concurrent callers start at neighbouring runs of granules, and so do not compete.
    const uint32_t next =
        __scoped_atomic_fetch_add(&cursor_, length, __ATOMIC_RELAXED, __MEMORY_SCOPE_DEVICE) %
        granules;
    for (uint32_t probe = 0; probe < probes; ++probe) {
      const uint32_t offset = uint64_t(probe * golden_step % probes) * places / probes;
      const uint32_t first = (next + offset) % places;
      if (claim(first, first + length)) {
        Fences::acquire();
        memory_[first].length = length;
        return &memory_[first + 1];
      }
    }
    return nullptr;
  }

  void free(void *block) {
    if (!block)
      return;
    const uint32_t first = static_cast<Granule *>(block) - memory_ - 1;
    const uint32_t end = first + memory_[first].length;
    Fences::release();
    unclaim(first, end);
  }

private:
  // The granule before a block is its header, which holds their joint length in granules.
  struct alignas(16) Granule {
    uint32_t length;
  };
  static constexpr uint32_t granules = Bytes / sizeof(Granule), word_bits = 64;
  static_assert(granules % word_bits == 0 && granules <= 1U << 30);
  // The probes are evenly spaced over the heap, in an order that leaves a crowded region at once.
  // The step is odd, and near `probes` over the golden ratio.
  static constexpr uint32_t probes = 4096, golden_step = 2531;

  static uint32_t next_word(uint32_t at) { return (at / word_bits + 1) * word_bits; }
  // The bits from `at` to `end` that lie in the word of `at`.
  static uint64_t bits(uint32_t at, uint32_t end) {
    return ~uint64_t(0) >> (word_bits - (min(end, next_word(at)) - at)) << at % word_bits;
  }

  // Claims all granules from `first` to `end`, or none.
  bool claim(uint32_t first, uint32_t end) {
    for (uint32_t at = first; at < end; at = next_word(at)) {
      const uint64_t wanted = bits(at, end);
      const uint64_t before = __scoped_atomic_fetch_or(&taken_[at / word_bits], wanted,
                                                       __ATOMIC_RELAXED, __MEMORY_SCOPE_DEVICE);
      if (before & wanted) {
        clear(at, wanted & ~before);
        unclaim(first, at);
        return false;
      }
    }
    return true;
  }
  void unclaim(uint32_t first, uint32_t end) {
    for (uint32_t at = first; at < end; at = next_word(at))
      clear(at, bits(at, end));
  }
  void clear(uint32_t at, uint64_t mask) {
    __scoped_atomic_fetch_and(&taken_[at / word_bits], ~mask, __ATOMIC_RELAXED,
                              __MEMORY_SCOPE_DEVICE);
  }

  Granule memory_[granules];
  uint64_t taken_[granules / word_bits];
  uint32_t cursor_;
};

} // namespace mgpu::openmp
