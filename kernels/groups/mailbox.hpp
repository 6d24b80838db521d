// How the blocks of one launch hand each other data without a barrier across the grid.
#pragma once

#include "kernels/groups/grid.hpp"

namespace mgpu {

// A value in zeroed global memory. Each 64-bit word has 32 bits of it and the number of its round,
// so a reader can poll the data itself. A flag would need a fence, and so one more round trip to
// L2.
template <class T> struct Mailbox {
  static constexpr int count = sizeof(T) / 4;
  uint64_t words[count];

  // Rounds count from 1.
  __device__ void post(uint32_t round, T value) {
    uint32_t parts[count];
    __builtin_memcpy(parts, &value, sizeof(value));
#pragma unroll
    for (int i = 0; i < count; ++i)
      target::store_relaxed(&words[i], uint64_t(round) << 32 | parts[i]);
  }

  // Returns whether the round's value has arrived.
  __device__ bool peek(uint32_t round, T &value) const {
    uint64_t seen[count];
#pragma unroll
    for (int i = 0; i < count; ++i)
      seen[i] = target::load_relaxed(&words[i]);
    uint32_t parts[count];
    bool is_complete = true;
#pragma unroll
    for (int i = 0; i < count; ++i) {
      is_complete &= seen[i] >> 32 == round;
      parts[i] = uint32_t(seen[i]);
    }
    __builtin_memcpy(static_cast<void *>(&value), parts, sizeof(value));
    return is_complete;
  }

  __device__ T await(uint32_t round) const {
    T value;
    while (!peek(round, value)) {
    }
    return value;
  }
};

// Numbers the blocks in the order in which they start, from a zeroed counter. A block may wait for
// any with a lower ticket, since those are running or done, whether or not all blocks fit the GPU.
template <int Threads>
__device__ unsigned draw_ticket(const Block<Threads> &block, uint32_t *counter) {
  return block.broadcast(block.rank() == 0 ? target::fetch_add_release(counter, 1) : 0, 0);
}

// Tickets for the waves of blocks that stay to draw more. Each wave of a block has its own zeroed
// counter, since one address cannot take the atomics of all. The lowest ticket that is not done is
// still held or drawn next by a running wave, so a wave may wait for any below its own.
template <int Threads> struct WaveTickets {
  struct alignas(128) Counter {
    Unsigned drawn;
  } counters[Threads / 32];

  __device__ Unsigned draw(const Wave &wave) {
    const int own = target::block_rank() / wave.size();
    const Unsigned turn =
        wave.rank() == 0 ? target::fetch_add(&counters[own].drawn, Unsigned(1)) : 0;
    return wave.read_lane(turn, 0) * (Threads / wave.size()) + own;
  }
};

} // namespace mgpu
