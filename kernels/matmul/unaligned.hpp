// Loads from a factor whose lines start anywhere.
#pragma once

#include "kernels/matmul/slab.hpp"

namespace mgpu::matmul_impl {

// `count` elements that are `stride` bytes apart, as a chunk that ends with zeros.
template <int Bytes>
MGPU_EARLY_INLINE __device__ void gather_elements(const char *from, Offset stride, int count,
                                                  uint32_t *to) {
  uint32_t codes[16 / Bytes];
#pragma unroll
  for (int e = 0; e < 16 / Bytes; ++e)
    codes[e] = e < count ? load_code<Bytes>(from + e * stride) : 0;
#pragma unroll
  for (int e = 0; e < 16 / Bytes; ++e)
    to[e * Bytes / 4] = (e * Bytes % 4 ? to[e * Bytes / 4] : 0) | codes[e] << (e * Bytes % 4 * 8);
}

// Up to 16 bytes at any address, from the two aligned chunks around them. That may read up to 15
// bytes on either side, which the caller must allow.
class Window {
public:
  Window() = default;
  MGPU_EARLY_INLINE __device__ Window(const char *from, int bytes)
      : shift_(int(uintptr_t(from) % 16)), bytes_(bytes) {
    if (bytes > 0)
      Words<4>::load(from - shift_, words_);
    if (bytes > 0 && shift_ + bytes > 16)
      Words<4>::load(from - shift_ + 16, words_ + 4);
  }

  // For where it must not read around them.
  template <int Bytes> MGPU_EARLY_INLINE __device__ void gather(const char *from, int bytes) {
    shift_ = 0, bytes_ = bytes;
    gather_elements<Bytes>(from, Bytes, bytes / Bytes, words_);
  }

  // With zeros after the bytes.
  MGPU_EARLY_INLINE __device__ void extract(uint32_t *to) const {
    uint32_t by_8[6], by_4[5];
#pragma unroll
    for (int w = 0; w < 6; ++w)
      by_8[w] = select(shift_ & 8, words_[w + 2], words_[w]);
#pragma unroll
    for (int w = 0; w < 5; ++w)
      by_4[w] = select(shift_ & 4, by_8[w + 1], by_8[w]);
#pragma unroll
    for (int w = 0; w < 4; ++w) {
      const int valid = min(max(bytes_ - 4 * w, 0), 4);
      to[w] = uint32_t((uint64_t(by_4[w + 1]) << 32 | by_4[w]) >> (shift_ % 4 * 8)) &
              uint32_t((uint64_t(1) << 8 * valid) - 1);
    }
  }

private:
  int shift_ = 0, bytes_ = 0;
  uint32_t words_[8] = {};
};

// A DenseSlab whose chunks wait in Windows.
template <int Span, int Threads> class UnalignedSlab : public DenseSlab<Span, Threads> {
  using Base = DenseSlab<Span, Threads>;

public:
  MGPU_EARLY_INLINE __device__ UnalignedSlab(const Factor &x, Unsigned line, Int lines, Int first,
                                             unsigned thread, char *memory)
      : Base(x, line, lines, first, thread, memory), has_last_lines_(lines - line < Span + 16) {}

  MGPU_EARLY_INLINE __device__ void fetch(Int depth_left) {
    const auto fill = [&](auto load) MGPU_EARLY_INLINE {
      this->for_each_chunk(depth_left,
                           [&](int unit, int r, const char *from, int bytes) MGPU_EARLY_INLINE {
                             load(windows_[unit][r], from, min(bytes, 16));
                           });
    };
    if (has_last_lines_ && depth_left < slab_depth(this->x_.format) + 16) // near the array's end
      with_size(this->x_.bytes(), [&]<int Bytes>() MGPU_EARLY_INLINE {
        fill([](Window &to, const char *from, int bytes)
                 MGPU_EARLY_INLINE { to.gather<Bytes>(from, bytes); });
      });
    else
      fill([](Window &to, const char *from, int bytes) MGPU_EARLY_INLINE { to = {from, bytes}; });
  }

  MGPU_EARLY_INLINE __device__ void store() {
#pragma unroll
    for (int each = 0; each < 4 * Base::units; ++each)
      windows_[each / 4][each % 4].extract(this->staged_[each / 4][each % 4]);
    Base::store();
  }

private:
  Window windows_[Base::units][4];
  bool has_last_lines_;
};

} // namespace mgpu::matmul_impl
