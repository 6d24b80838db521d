// A wave's product straight from the caller's memory, in any layout and alignment.
#pragma once

#include "kernels/matmul/unaligned.hpp"
#include "kernels/matmul/wave_tile.hpp"

namespace mgpu::matmul_impl {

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
