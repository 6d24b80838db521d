// A strided batch of a few large spectral problems, each on the whole GPU.
#pragma once

#include "backends/launch/queue.hpp"
#include "kernels/operation/batch.hpp"

namespace mgpu {

// Compares rough times in microseconds: a block's QR iteration, of which a processor runs four, and
// the whole GPU's blocked method.
inline bool is_faster_one_by_one(const Queue &queue, Int rows, Int cols, Offset count) {
  const double n = min(rows, cols), longer = max(rows, cols);
  const auto rounds = double(divide_up<Offset>(count, Offset(4) * queue.processors));
  return double(count) * (500 + 6 * n) < rounds * n * n * (0.6 + longer / 400);
}

template <ListsArrays Operation>
void enqueue_one_by_one(Queue &queue, const Batch<Operation> &batch, Int *infos) {
  for (Offset problem = 0; problem < batch.problems.count; ++problem) {
    const auto move = [&]<class T>(T *&address) {
      const BatchArray array = batch.array_at(address);
      address = reinterpret_cast<T *>(array.start + problem * array.stride);
    };
    Operation op = batch.model;
    op.arrays([&](auto *&...addresses) { (move(addresses), ...); });
    const Int *const conditions = batch.problems.skip_if;
    const OnlyIfZero unless_failed(queue, conditions ? conditions + problem : queue.skip_if);
    enqueue(queue, op, infos + problem);
  }
}

} // namespace mgpu
