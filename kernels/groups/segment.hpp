// The lanes of a wave that share a small problem of a batch: a power of two, up to 32. The whole
// wave makes the same calls, so a segment without a problem goes through the motions.
#pragma once

#include "kernels/groups/groups.hpp"

namespace mgpu {

class Segment {
public:
  static constexpr int widest = 32;

  static constexpr int width_for(Offset lanes) {
    int width = 1;
    while (width < lanes && width < widest)
      width *= 2;
    return width;
  }

  __device__ explicit Segment(int width)
      : width_(width), rank_(target::block_rank() & (width - 1)),
        first_(target::block_rank() & (target::wave_size() - width)) {}

  __device__ int rank() const { return rank_; }

  template <class T> __device__ T value_of(int source, T own) const {
    return by_words(own, [&](uint32_t word) { return target::shuffle(word, first_ + source); });
  }

  // All lanes get the result. `combine` must commute.
  template <class T, class Combine> __device__ T reduce(T value, Combine combine) const {
#pragma unroll
    for (int distance = 1; distance < widest; distance *= 2)
      if (distance < width_)
        value = combine(value, by_words(value, [&](uint32_t word) {
                          return target::exchange(word, distance, target::wave_size());
                        }));
    return value;
  }

private:
  int width_, rank_, first_;
};

// Calls use.operator()<Width>() with the narrowest of four widths that has so many lanes.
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
