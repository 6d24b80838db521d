// The lane simulator: a fiber for each GPU thread. A fiber runs until it must wait, and a wave runs
// as far ahead of the others as its barriers allow, so that a missing barrier changes the result.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>

namespace mgpu::simulator {

// In which lanes, waves and blocks take their turns.
enum class Order : uint8_t { forward, backward, shuffled };

struct Launch {
  int wave_size, threads, blocks = 1;
  size_t shared_bytes = 0;
  bool all_resident = false;
};

// Throws if the threads deadlock, or the lanes of a wave do not meet at the same instruction.
void run(const Launch &launch, Order order, const std::function<void()> &kernel);

// For the running thread.

int thread_index();
int block_index();
const Launch &launch();
void *block_memory(); // NaN at first
void *block_scratch();

void block_barrier();
void pause(); // while spinning on another block

// What a lane brings to a wave-wide instruction.
struct Operands {
  double a[2], b;
  uint32_t word;
};
enum class Instruction : uint8_t { barrier, shuffle, matrix };

// Waits for the wave's first `lanes` lanes, and returns what each brought. Only a barrier need
// order memory on a GPU, but here they all do.
const Operands *meet(Instruction instruction, int lanes, const Operands &own);

// A copy lands only when it is waited for. Until then its destination holds NaN.
void start_copy(void *to, const void *from, int bytes, bool valid);
void commit_copies();
void await_copies(int pending);

} // namespace mgpu::simulator
