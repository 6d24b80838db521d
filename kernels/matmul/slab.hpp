// A slab is Span lines of a factor with 128 bytes of depth, on its way through a block's registers
// to shared memory. There it is K-major, whatever the factor's layout.
#pragma once

#include "backends/device/narrow/atom.hpp"
#include "kernels/matmul/elements.hpp"
#include "kernels/matmul/schedule.hpp"

namespace mgpu::matmul_impl {

// For a factor that is_in_chunks. A thread's unit is the same chunk of four neighbouring rows or
// columns in memory, so that both layouts have the same loads.
template <int Span, int Threads> class DenseSlab {
public:
  static constexpr int bytes = Span * slab_bytes;

  // A source of WaveTile::Fragments.
  struct Source {
    const char *memory;
    int line, word;

    template <PieceShape Shape, class Pieces>
    MGPU_EARLY_INLINE __device__ void gather(PiecePlace first, Pieces pieces) const {
      const int own = recomputed(place(line + first.line, first.word));
      pieces([&](int i, int w, uint32_t *to) MGPU_EARLY_INLINE {
        if constexpr (Shape.is_shared_out)
          load_matrices(memory + beyond(own, i, word + w), to);
        else
          Words<Shape.width>::load(memory + beyond(own, i, word + w), to);
      });
    }
  };

  MGPU_EARLY_INLINE __device__ DenseSlab(const Factor &x, Unsigned line, Int lines, Int first,
                                         unsigned thread, char *memory)
      : x_(x), thread_(thread), memory_(memory) {
    move_to(line, lines, first);
  }

  MGPU_EARLY_INLINE __device__ void move_to(Unsigned line, Int lines, Int first) {
    corner_ = x_.data + (Offset(line) * x_.line_stride() + first * x_.depth_stride());
    span_ = int(min<Unsigned>(lines - line, Span));
  }

  __device__ Source source(int line, int word) const { return {memory_, line, word}; }

  // Starts to load the next slab, with zeros beyond the matrix.
  MGPU_EARLY_INLINE __device__ void fetch(Int depth_left) {
    for_each_chunk(depth_left, [&](int unit, int r, const char *from, int bytes) MGPU_EARLY_INLINE {
      uint32_t *const to = staged_[unit][r];
      to[0] = to[1] = to[2] = to[3] = 0;
      if (bytes > 0)
        Words<4>::load(from, to);
    });
  }

  MGPU_EARLY_INLINE __device__ void store() const {
    if (x_.by_depth())
      return for_each_unit([&](int unit, int quad, int chunk) MGPU_EARLY_INLINE {
#pragma unroll
        for (int r = 0; r < 4; ++r)
          Words<4>::store(memory_ + beyond(place(4 * quad, 4 * chunk), r, 0), staged_[unit][r]);
      });
    with_size(x_.bytes(), [&]<int Bytes>() MGPU_EARLY_INLINE {
      for_each_unit([&](int unit, int quad, int chunk) MGPU_EARLY_INLINE {
        store_transposed<Bytes>(staged_[unit], chunk * (16 / Bytes), quad * Bytes);
      });
    });
  }

protected:
  static constexpr int units = divide_up(2 * Span, Threads);

  // Calls visit(unit, run, address, bytes that exist from there), and moves on to the next slab.
  template <class Visit>
  MGPU_EARLY_INLINE __device__ void for_each_chunk(Int depth_left, Visit visit) {
    const int depth = int(min<Int>(depth_left, slab_bytes));
    const int runs = x_.by_depth() ? span_ : depth;
    const int length = (x_.by_depth() ? depth : span_) * x_.bytes();
    for_each_unit([&](int unit, int quad, int chunk) MGPU_EARLY_INLINE {
      const char *const from = corner_ + (4 * quad * x_.ld + 16 * chunk);
#pragma unroll
      for (int r = 0; r < 4; ++r)
        visit(unit, r, from + r * x_.ld, 4 * quad + r < runs ? length - 16 * chunk : 0);
    });
    corner_ += slab_depth(x_.format) * x_.depth_stride();
  }

  Factor x_;
  uint32_t staged_[units][4][4] = {};

private:
  // An XOR on the chunks keeps both the atoms' reads and the transposed stores from bank conflicts.
  static constexpr int place(unsigned line, unsigned word) {
    const unsigned chunks =
        (line & 7) ^ (line >> 2 & 2) ^ (line >> 4 & 1) ^ (line >> 3 & 4) ^ (line >> 5 & 2);
    return int(line * slab_bytes + 4 * (word ^ chunks << 2));
  }

  // place(line + more_lines, word + more_words), where neither sum has a carry. For constants, it
  // is one of a few addresses and an immediate offset.
  static constexpr int beyond(int own, int more_lines, int more_words) {
    return (own ^ (place(more_lines, more_words) % slab_bytes)) + more_lines * slab_bytes;
  }

  template <class Visit> MGPU_EARLY_INLINE __device__ void for_each_unit(Visit visit) const {
    // Eight threads take a cache line, unless the slab is narrower.
    const unsigned lane_bits = Span == 64 && x_.bytes() == 1 ? 2 : 3,
                   quad_bits = 5 - x_.bytes() / 2;
    const unsigned thread = recomputed(thread_);
#pragma unroll
    for (int unit = 0; unit < units; ++unit) {
      const unsigned id = thread + unit * Threads;
      if (Threads > 2 * Span && id >= 2 * Span)
        return;
      visit(
          unit, int(x_.by_depth() ? id / 8 : id >> lane_bits & ((1 << quad_bits) - 1)),
          int(x_.by_depth() ? id % 8 : (id & ((1 << lane_bits) - 1)) + 8 * (id / 8 >> quad_bits)));
    }
  }

  template <int Bytes>
  MGPU_EARLY_INLINE __device__ void store_transposed(const uint32_t (&unit)[4][4], int line,
                                                     int word) const {
#pragma unroll
    for (int w = 0; w < 4; ++w) {
      uint32_t x[] = {unit[0][w], unit[1][w], unit[2][w], unit[3][w]};
      if constexpr (Bytes == 1) {
        exchange<1>(x[0], x[1]), exchange<1>(x[2], x[3]);
        exchange<2>(x[0], x[2]), exchange<2>(x[1], x[3]);
      } else if constexpr (Bytes == 2) {
        exchange<2>(x[0], x[1]), exchange<2>(x[2], x[3]);
        swap(x[1], x[2]);
      }
#pragma unroll
      for (int e = 0; e < 4 / Bytes; ++e)
        Words<Bytes>::store(memory_ + beyond(place(line, word), w * (4 / Bytes) + e, 0),
                            x + e * Bytes);
    }
  }

  // x gets the even elements of both, and y the odd ones.
  template <int Bytes> MGPU_EARLY_INLINE __device__ static void exchange(uint32_t &x, uint32_t &y) {
    const uint32_t even = Bytes == 1 ? pick_bytes<0, 4, 2, 6>(x, y) : pick_bytes<0, 1, 4, 5>(x, y);
    y = Bytes == 1 ? pick_bytes<1, 5, 3, 7>(x, y) : pick_bytes<2, 3, 6, 7>(x, y);
    x = even;
  }

  const char *corner_;
  int span_;
  unsigned thread_;
  char *memory_;
};

// The same for a compressed factor, whose tiles are copied as they are.
template <int Span, int Threads> class CompressedSlab {
public:
  static constexpr int tiles = Span / CompressedTile::lines;
  static constexpr int bytes = tiles * CompressedTile::most_bytes;

  // A wave's lines lie in one tile.
  struct Source {
    const char *memory;
    CompressedTile tile;
    int line, word; // the word counts those of the dense factor

    template <PieceShape Shape, class Pieces>
    MGPU_EARLY_INLINE __device__ void gather(PiecePlace first, Pieces pieces) const {
      pieces([&](int i, int w, uint32_t *to) MGPU_EARLY_INLINE {
        Words<Shape.width>::load(memory + CompressedTile::value_at(line + first.line + i,
                                                                   2 * word + 4 * (first.word + w)),
                                 to);
      });
    }
    __device__ uint32_t indices(int i, int byte, int count) const {
      return load_code(memory + tile.index_at(line + i, (word >> tile.element_bytes) + byte),
                       count);
    }
  };

  MGPU_EARLY_INLINE __device__ CompressedSlab(const Factor &x, Unsigned line, Int lines, Int first,
                                              unsigned thread, char *memory)
      : tile_{x.bytes()}, own_(int(thread / sharers)), chunk_(int(thread % sharers)),
        next_(x.data + tile_.start(x.ld, min<Unsigned>(line + 64 * own_, lines - 1), first)),
        memory_(memory) {}

  __device__ Source source(int line, int word) const {
    return {memory_ + line / 64 * CompressedTile::most_bytes, tile_, line % 64, word};
  }

  MGPU_EARLY_INLINE __device__ void fetch(Int depth_left) {
    if (depth_left <= 0)
      return;
    for_each_chunk([&](int pass, int byte) { Words<4>::load(next_ + byte, staged_[pass]); });
    next_ += tile_.bytes();
  }

  MGPU_EARLY_INLINE __device__ void store() const {
    for_each_chunk([&](int pass, int byte) {
      Words<4>::store(memory_ + own_ * CompressedTile::most_bytes + byte, staged_[pass]);
    });
  }

private:
  static constexpr int sharers = Threads / tiles;
  static constexpr int passes = divide_up(CompressedTile::most_bytes, 16 * sharers);

  template <class Visit> MGPU_EARLY_INLINE __device__ void for_each_chunk(Visit visit) const {
#pragma unroll
    for (int pass = 0; pass < passes; ++pass)
      if (const int byte = 16 * (pass * sharers + chunk_); byte < tile_.bytes())
        visit(pass, byte);
  }

  CompressedTile tile_;
  int own_, chunk_;
  const char *next_;
  char *memory_;
  uint32_t staged_[passes][4] = {};
};

} // namespace mgpu::matmul_impl
