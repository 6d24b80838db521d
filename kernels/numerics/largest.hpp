// The search for the element with the largest |re| + |im|.
#pragma once

#include "kernels/groups/loops.hpp"

namespace mgpu {

// A NaN beats every number, and no later NaN beats it.
template <class R> constexpr bool beats(R size, R best) {
  return !(size <= best) && !__builtin_isnan(best);
}

template <class R> struct PivotCandidate {
  R size = -1; // no candidate
  Int row = largest_int;
  // With padding in its place, ptxas checks twice as many masks of shuffles, and a team's LU takes
  // 6% longer on an H100.
  Int filler = 0;

  // The first of equals wins, in whichever order candidates meet.
  struct Better {
    constexpr PivotCandidate operator()(PivotCandidate a, PivotCandidate b) const {
      const bool takes_b = a.row < b.row ? beats(b.size, a.size) : !beats(a.size, b.size);
      return {takes_b ? b.size : a.size, takes_b ? b.row : a.row, takes_b ? b.filler : a.filler};
    }
  };
};

// Among the elements from `first` on. Every thread has read its share on return.
template <class Group, class T>
__device__ auto find_largest(const Group &group, Vector<T> x, Int first = 0) {
  using Candidate = PivotCandidate<decltype(abs1(x[0]))>;
  Candidate best;
  for_each_index(group, first, x.size, [&](Offset i) {
    if (const auto size = abs1(x[i]); beats(size, best.size))
      best = {size, Int(i)};
  });
  return group.reduce(best, typename Candidate::Better{});
}

} // namespace mgpu
