// The argmax of a group, and with it the one rule by which iamax and every LU choose a pivot: the
// first NaN wins, or else the first of the largest magnitudes.
#pragma once

#include "kernels/groups/loops.hpp"

namespace mgpu {

// Whether a later magnitude displaces the best one so far. A NaN displaces any number, and nothing
// displaces a NaN.
template <class R> constexpr bool exceeds(R magnitude, R best) {
  return !(magnitude <= best) && !__builtin_isnan(best);
}

// Whether candidate a wins against b, in whichever order the two meet. An integer stands for a
// magnitude whose bits have been mapped to the order of `exceeds`, and compares faster.
template <class R, class Index> constexpr bool outranks(R a, Index index_a, R b, Index index_b) {
  if constexpr (__is_integral(R))
    return a > b || (a == b && index_a < index_b);
  else
    return index_a < index_b ? !exceeds(b, a) : exceeds(a, b);
}

template <class R> struct ArgmaxCandidate {
  R magnitude = -1; // negative if the thread has no candidate
  Int index = largest_int;
  // With padding in this member's place, ptxas checks the masks of twice as many shuffles, and a
  // team's LU takes 6% longer on an H100.
  Int filler = 0;

  constexpr ArgmaxCandidate or_better(ArgmaxCandidate other) const {
    const bool loses = !outranks(magnitude, index, other.magnitude, other.index);
    return {loses ? other.magnitude : magnitude, loses ? other.index : index,
            loses ? other.filler : filler};
  }
};

// Every thread gets the winner among the threads' candidates.
template <ThreadGroup Group, class R>
__device__ ArgmaxCandidate<R> argmax(const Group &group, ArgmaxCandidate<R> own) {
  return group.reduce(own, [](auto a, auto b) { return a.or_better(b); });
}

// The argmax of |re| + |im| over x, from element `first` on. On return, all reads of x are done.
template <ThreadGroup Group, class T>
__device__ auto argmax(const Group &group, Vector<T> x, Int first = 0) {
  ArgmaxCandidate<decltype(abs1(x[0]))> best;
  for_each_index(group, first, x.size, [&](Offset i) {
    if (const auto magnitude = abs1(x[i]); exceeds(magnitude, best.magnitude))
      best = {magnitude, Int(i)};
  });
  return argmax(group, best);
}

} // namespace mgpu
