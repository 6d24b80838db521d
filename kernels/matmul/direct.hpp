// A wave's product straight from the caller's memory, in any layout and alignment.
#pragma once

#include "kernels/matmul/wave_tile.hpp"

namespace mgpu::matmul_impl {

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

// A source of WaveTile::Fragments. Lines past the last are any numbers, and the depth ends with
// zeros.
template <bool UsesWindows> class DirectSource {
public:
  MGPU_EARLY_INLINE __device__ DirectSource(const Factor &x, Unsigned line, Int lines, Int first,
                                            Int depth, bool may_read_around)
      : x_(x), corner_(x.data + (Offset(line) * x.line_stride() + first * x.depth_stride())),
        last_(int(min<Unsigned>(lines - 1 - line, 255))), depth_(depth),
        is_in_chunks_(x.by_depth() && x.is_in_chunks(lines, depth)),
        has_windows_(x.by_depth() && may_read_around) {}

  MGPU_EARLY_INLINE __device__ void advance(int elements) {
    corner_ += elements * x_.depth_stride();
    depth_ -= elements;
  }

  // One choice for all pieces leaves their loads in flight together.
  template <PieceShape Shape, class Pieces>
  MGPU_EARLY_INLINE __device__ void gather(PiecePlace first, Pieces given) const {
    static_assert(Shape.width == 4 && !Shape.is_shared_out);
    const auto pieces = [&](auto read) MGPU_EARLY_INLINE {
      given([&](int line, int word, uint32_t *to)
                MGPU_EARLY_INLINE { read(first.line + line, first.word + word, to); });
    };
    const int left = int(min<Int>(depth_, 64));
    const int last = recomputed(last_);
    const auto start = [&](int line) { return corner_ + min(line, last) * x_.line_stride(); };
    if (is_in_chunks_) {
      pieces([&](int line, int word, uint32_t *to) MGPU_EARLY_INLINE {
        to[0] = to[1] = to[2] = to[3] = 0;
        if (4 * word < left * x_.bytes())
          Words<4>::load(start(line) + 4 * word, to);
      });
    } else if (UsesWindows && has_windows_) {
      Window windows[8];
      int loaded = 0, used = 0;
      pieces([&](int line, int word, uint32_t * /*to*/) MGPU_EARLY_INLINE {
        windows[loaded++] = {start(line) + 4 * word,
                             line <= last ? min(left * x_.bytes() - 4 * word, 16) : 0};
      });
      pieces([&](int, int, uint32_t *to) MGPU_EARLY_INLINE { windows[used++].extract(to); });
    } else {
      with_size(x_.bytes(), [&]<int Bytes>() MGPU_EARLY_INLINE {
        const Offset stride = recomputed(x_.depth_stride());
        pieces([&](int line, int word, uint32_t *to) MGPU_EARLY_INLINE {
          const int p = 4 * word / Bytes;
          gather_elements<Bytes>(start(line) + p * stride, stride, left - p, to);
        });
      });
    }
  }

private:
  const Factor &x_;
  const char *corner_;
  int last_;
  Int depth_;
  bool is_in_chunks_, has_windows_;
};

// Calls accumulate(fragments) for each step along the depth.
template <class Tile, int DepthWords, class Source, class Accumulate>
MGPU_EARLY_INLINE __device__ void walk_depth(int lane, Source a, Source b, Int depth, int bytes,
                                             Accumulate accumulate) {
  const int step = 4 * DepthWords >> bytes / 2;
#pragma nounroll
  for (; depth > 0; depth -= step, a.advance(step), b.advance(step))
    accumulate(typename Tile::Fragments(lane, a, b));
}

} // namespace mgpu::matmul_impl
