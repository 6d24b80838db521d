// A sub-wave group for one small problem of a batch: an aligned run of 1, 2, 4, 8, 16 or 32 lanes.
// Its collectives are instructions of the whole wave, so every segment of a wave must make the same
// calls, even one that has no problem to work on.
#pragma once

#include "kernels/groups/groups.hpp"

namespace mgpu {

class Segment : public GroupBase {
public:
  static constexpr int widest = 32;

  static constexpr int width_for(Offset lanes) { return power_of_two_for(lanes, widest); }

  __device__ explicit Segment(int width)
      : width_(width), rank_(target::block_rank() & (width - 1)),
        first_(target::block_rank() & (target::wave_size() - width)) {}

  __device__ int rank() const { return rank_; }
  __device__ int size() const { return width_; }
  __device__ void sync() const { target::wave_barrier(target::wave_size()); }
  __device__ Segment wave() const { return *this; }

  // Unlike a Wave's broadcast this is a general shuffle, since each segment has its own source.
  template <class T> __device__ T broadcast(T own, int source) const {
    return map_words(own, [&](uint32_t word) { return target::shuffle(word, first_ + source); });
  }

  // `combine` must be commutative, or the lanes would get different results.
  template <class T, class Combine> __device__ T reduce(T value, Combine combine) const {
    return butterfly_reduce<Butterfly::near_first, widest>(
        value, width_, target::wave_size(),
        [&](T own, T other, int) { return combine(own, other); });
  }

private:
  int width_, rank_, first_;
};
static_assert(ThreadGroup<Segment>);

// Calls use.operator()<Width>() with the narrowest of four widths that is at least `lanes`.
template <int Widest> void with_segment_width(Int lanes, auto use) {
  if (lanes <= Widest / 8)
    use.template operator()<Widest / 8>();
  else if (lanes <= Widest / 4)
    use.template operator()<Widest / 4>();
  else if (lanes <= Widest / 2)
    use.template operator()<Widest / 2>();
  else
    use.template operator()<Widest>();
}

} // namespace mgpu
