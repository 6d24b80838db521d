#pragma once

#include "kernels/sparse/walks/row_groups.hpp"

namespace mgpu::sparse_impl {

// The memory that for_each_of_all needs for each thread.
constexpr int expansion_bytes = 16;

// Each thread brings some entries, and the group shares all of them evenly. It calls visit(owner,
// at, exists) in step, where `owner` is the rank that brought the entry. Ends with a barrier.
template <class Group, class Visit>
__device__ void for_each_of_all(const Group &group, Entries own, void *memory, Visit visit) {
  constexpr Offset part = 1 << 30; // so that the inner loop counts in 32 bits
  Offset *const origin = static_cast<Offset *>(memory);
  int *const before = reinterpret_cast<int *>(origin + group.size());
  const Prefix<Offset> counts = group.scan(own.count);
#pragma nounroll
  for (Offset first = 0; group.any(first < counts.total); first += part) {
    before[group.rank()] = int(max<Offset>(0, min(counts.before - first, part)));
    origin[group.rank()] = own.first - counts.before + first;
    group.sync();
#pragma nounroll
    for (int done = 0, end = int(min(counts.total - first, part)); done < end;
         done += group.size()) {
      const int i = min(done + group.rank(), end - 1);
      int owner = 0;
#pragma unroll
      for (int step = Group::most_threads / 2; step > 0; step /= 2)
        if (step < group.size() && before[owner + step] <= i)
          owner += step;
      visit(owner, origin[owner] + i, done + group.rank() < end);
    }
    group.sync();
  }
}

} // namespace mgpu::sparse_impl
