// backends/device/block_primitives.hpp by the standard library.
#pragma once

#include "backends/device/block_primitives.hpp"

#include <algorithm>
#include <array>
#include <list>
#include <map>
#include <utility>

namespace mgpu {

// One thread does the work on the values of all.
template <int Threads, class Value, size_t Each>
std::array<Value, Each> through_block(std::array<Value, Each> own, auto work) {
  static std::map<int, std::array<Value, Threads * Each>> of_blocks;
  const int block = target::block_index(), rank = target::block_rank();
  auto &all = of_blocks[block];
  std::ranges::copy(own, all.begin() + rank * Each);
  target::block_barrier();
  if (rank == 0)
    work(all);
  target::block_barrier();
  std::copy_n(all.begin() + rank * Each, Each, own.begin());
  target::block_barrier();
  return own;
}

template <int Threads, int Each>
void sort_block(uint32_t (&keys)[Each], int first_bit, int end_bit) {
  const auto bits = [=](uint32_t key) {
    return key << (32 - end_bit) >> (32 - end_bit + first_bit);
  };
  const auto sort = [&](auto &all) {
    std::list sorted(all.begin(), all.end());
    sorted.sort([&](uint32_t a, uint32_t b) { return bits(a) < bits(b); });
    std::ranges::copy(sorted, all.begin());
  };
  std::ranges::copy(through_block<Threads>(std::to_array(keys), sort), keys);
}

template <int Threads, class Value> Scanned<Value> scan_block(Value own, Value zero) {
  return through_block<Threads>(std::array{Scanned<Value>{own, zero}}, [&](auto &all) {
    Value total = zero;
    for (Scanned<Value> &each : all)
      each.before = std::exchange(total, total + each.before);
    for (Scanned<Value> &each : all)
      each.total = total;
  })[0];
}

} // namespace mgpu
