#pragma once

#include "kernels/groups/grid.hpp"
#include "kernels/matmul/direct.hpp"
#include "kernels/matmul/gpu/staged.hpp"

namespace mgpu::matmul_impl {

// A source of WaveTile::Fragments that reads single elements from shared memory, with no test. What
// lies beyond the depth is masked, and what lies beyond the last line reaches no element of C.
template <int Bytes> struct StagedSource {
  const char *memory;
  int corner, line_stride, depth_stride, depth;

  __device__ void advance(int elements) { corner += elements * depth_stride, depth -= elements; }

  template <PieceShape Shape, class Pieces>
  MGPU_EARLY_INLINE __device__ void gather(PiecePlace first, Pieces pieces) const {
    const int own =
        recomputed(corner) + first.line * line_stride + 4 * first.word / Bytes * depth_stride;
    const int bits_left = 8 * (depth * Bytes - 4 * first.word);
    const auto with_loads = [&](auto load) MGPU_EARLY_INLINE {
      pieces([&](int line, int word, uint32_t *to) MGPU_EARLY_INLINE {
#pragma unroll
        for (int w = word; w < word + 4; ++w)
          to[w - word] = load(own + line * line_stride, w) &
                         uint32_t((uint64_t(1) << min(max(bits_left - 32 * w, 0), 32)) - 1);
      });
    };
    if (depth_stride == Bytes && (corner | line_stride) % 4 == 0)
      with_loads([&](int start, int w) { return load_code<4>(memory + (start + 4 * w)); });
    else
      with_loads([&](int start, int w) {
        uint32_t word = 0;
#pragma unroll
        for (int e = 0; e < 4 / Bytes; ++e)
          word |= load_code<Bytes>(memory + (start + (w * 4 / Bytes + e) * depth_stride))
                  << 8 * Bytes * e;
        return word;
      });
  }
};

template <int Side, int Bytes> struct StagedKernel {
  static constexpr int threads = 128;
  Matmul op;
  Staging staging;

  static constexpr BlockShape shape(Gpu) {
    return {threads, Staging::bytes, false, Side == 16 ? 5 : 4};
  }

  template <Gpu> __device__ void run() const { run_on<own_cores>(); }
  template <MatrixCores Cores> __device__ void run_on() const {
    if constexpr (Cores != MatrixCores::none) {
      char *const memory = static_cast<char *>(target::block_memory<Staging::bytes>());
      const Block<threads> block;
      const Offset first = Offset(target::block_index()) * staging.problems;
      const int count = int(min<Offset>(staging.problems, op.count - first));
      const auto stage = [&](const Factor &x, Int lines, int at) {
        const char *const from = x.of(first).data;
        at += int(uintptr_t(from) % 16);
        copy<target::async_copies>(memory + at, from, at,
                                   int(Staging::stretch(x, count, lines, op.depth)));
        return at;
      };
      const int a = stage(op.a, op.c.rows, 0), b = stage(op.b, op.c.cols, staging.b_at);
      if constexpr (target::async_copies) {
        target::copy_commit();
        target::copy_wait<0>();
      }
      block.wait();
      if (!staging.stages_c)
        return multiply<DenseAtom<Cores>>(
            memory, a, b, count,
            [&](const auto &tile, int problem, auto... place)
                MGPU_EARLY_INLINE { tile.finish(op.c, first + problem, place...); });
      char *const results = op.c.data + first * op.c.batch_stride;
      const int at = staging.c_at + int(uintptr_t(results) % 16);
      Output own = op.c;
      own.data = memory + at;
      multiply<DenseAtom<Cores>>(memory, a, b, count,
                                 [&](const auto &tile, auto... place)
                                     MGPU_EARLY_INLINE { tile.finish_plainly(own, place...); });
      block.wait();
      copy<false>(results, own.data, at, count * int(op.c.batch_stride));
    }
  }

private:
  // Both addresses are `offset` beyond a multiple of 16.
  template <bool IsAsync>
  MGPU_EARLY_INLINE __device__ static void copy(char *to, const char *from, int offset, int bytes) {
    const int thread = Block<threads>().rank(), head = min(-offset & 15, bytes),
              end = bytes - (bytes - head) % 16;
#pragma unroll 4
    for (int at = head + 16 * thread; at < end; at += 16 * threads) {
      if constexpr (IsAsync) {
        target::copy_async<16>(to + at, from + at, true);
      } else {
        uint32_t words[4];
        Words<4>::load(from + at, words);
        Words<4>::store(to + at, words);
      }
    }
    if (const int at = thread < 16 ? thread : end + thread - 16; at < (thread < 16 ? head : bytes))
      to[at] = from[at];
  }

  template <class Atom, class Finish>
  MGPU_EARLY_INLINE __device__ void multiply(const char *memory, int a, int b, int count,
                                             Finish finish) const {
    using Tile = WaveTile<Atom, Side, Side>;
    const unsigned thread = Block<threads>().rank();
    const int lane = int(thread % Atom::lanes), down = op.c.rows > Side, across = op.c.cols > Side;
#pragma nounroll
    for (int item = int(thread / Atom::lanes); item < count << (down + across);
         item += threads / Atom::lanes) {
      const int problem = item >> (down + across), row = (item & down) * Side,
                col = (item >> down & across) * Side;
      Tile tile;
      const auto source = [&](const Factor &x, int start, int line) {
        const int line_stride = x.by_depth() ? int(x.ld) : Bytes;
        return StagedSource<Bytes>{memory,
                                   start + problem * int(x.batch_stride) + line * line_stride,
                                   line_stride, x.by_depth() ? Bytes : int(x.ld), int(op.depth)};
      };
      const auto accumulate = [&](const auto &words) MGPU_EARLY_INLINE {
        with_formats<Atom>(op.a.format, op.b.format, [&]<Format A, Format B>() MGPU_EARLY_INLINE {
          if constexpr (bytes_of(A) == Bytes)
            tile.template accumulate<A, B>(words);
        });
      };
      walk_depth<Tile, Atom::depth>(lane, source(op.a, a, row), source(op.b, b, col), op.depth,
                                    Bytes, accumulate);
      finish(tile, problem, lane, row, col);
    }
  }
};

} // namespace mgpu::matmul_impl
