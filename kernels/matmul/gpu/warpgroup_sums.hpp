// A warpgroup's 64 x Cols sums, and the loop that adds to them.
#pragma once

#include "backends/device/narrow/cores.hpp"
#include "kernels/matmul/elements.hpp"
#include "kernels/matmul/gpu/pipeline.hpp"

namespace mgpu::matmul_impl {

// Where a warpgroup's factors lie in a stage of the pipeline.
struct StageLayout {
  const char *memory; // of the first stage
  int a, b;
};

template <int Cols, bool IsSparse> class WarpgroupSums {
public:
  static constexpr bool takes(Format a, Format b) {
    return (IsSparse ? multiplies_sparse : multiplies)(MatrixCores::hopper, a, b);
  }

  // release(barrier) hands a stage back.
  template <class Release>
  MGPU_EARLY_INLINE __device__ void multiply(const Matmul &op, Pipeline &pipeline, StageLayout at,
                                             int thread, int slabs, Release release) {
    const bool a_by_span = op.a.packing == Packing::by_span, b_by_span = !op.b.by_depth();
    const auto for_layouts = [&]<Format A, Format B>() MGPU_EARLY_INLINE {
      const auto loop = [&]<bool SpanA, bool SpanB>() MGPU_EARLY_INLINE {
        walk<hopper::Wgmma{Cols, A, B, SpanA, SpanB, IsSparse}>(pipeline, at, thread, slabs,
                                                                release);
      };
      constexpr bool span_a = is_16_bit(A) && !IsSparse, span_b = is_16_bit(B) && Cols >= 64;
      if (span_a && a_by_span)
        span_b &&b_by_span ? loop.template operator()<span_a, span_b>()
                           : loop.template operator()<span_a, false>();
      else
        span_b &&b_by_span ? loop.template operator()<false, span_b>()
                           : loop.template operator()<false, false>();
    };
    if (!with_formats<WarpgroupSums>(op.a.format, op.b.format, for_layouts))
      __builtin_unreachable();
  }

  constexpr const uint32_t *sums() const { return sums_; }

private:
  static constexpr int fp8_cols = Cols == 256 ? 128 : Cols;

  template <int Count> MGPU_EARLY_INLINE __device__ static void clear(uint32_t (&sums)[Count]) {
#pragma unroll
    for (uint32_t &sum : sums)
      hopper::clear(sum);
  }
  template <int Count> MGPU_EARLY_INLINE __device__ static void pin(uint32_t (&sums)[Count]) {
#pragma unroll
    for (uint32_t &sum : sums)
      hopper::pin(sum);
  }

  // Starts one batch: a slab's product, for the columns that start at b.
  template <hopper::Wgmma W>
  MGPU_EARLY_INLINE __device__ static void start(uint32_t *sums, uint32_t a, uint32_t b, bool adds,
                                                 const uint32_t (&indices)[2]) {
    constexpr int steps = IsSparse ? 2 : 4, lines_16 = 16 * 128;
    const auto dense = [](uint32_t address) {
      return hopper::descriptor(address, box_bytes, 1024, true);
    };
    const uint64_t of_a = IsSparse ? hopper::descriptor(a, 1024, 128, false) : dense(a),
                   of_b = dense(b);
    constexpr int a_step = IsSparse || W.a_by_span ? lines_16 : 32;
    constexpr int b_step = (W.b_by_span ? lines_16 : 32) * (IsSparse ? 2 : 1);
    hopper::open_batch();
#pragma unroll
    for (int s = 0; s < steps; ++s)
      hopper::wgmma<W>(sums, of_a + s * a_step / 16, of_b + s * b_step / 16, adds || s > 0,
                       indices[s % 2]);
    hopper::close_batch();
  }

  template <hopper::Wgmma W, class Release>
  MGPU_EARLY_INLINE __device__ void walk(Pipeline &pipeline, StageLayout at, int thread, int slabs,
                                         Release release) {
    // A batch stays in flight while the next one starts, unless it still reads its indices.
    constexpr bool overlaps = !is_fp8(W.a) && !IsSparse;
    uint32_t earlier = 0, own[is_fp8(W.a) ? fp8_cols / 2 : 1];
    clear(sums_);
    __builtin_assume(slabs > 0);
    if constexpr (is_fp8(W.a) && Cols <= 64 && !IsSparse)
      slabs -= add_pairs_in_float<W>(pipeline, at, slabs, release);
    if constexpr (is_fp8(W.a))
      clear(own);
#pragma nounroll
    for (int slab = 0; slab < slabs; ++slab) {
      pipeline.await_filled();
      uint32_t indices[2] = {};
      if constexpr (IsSparse)
        read_indices<bytes_of(W.a)>(at.memory + pipeline.offset() + at.a, thread, indices);
      const uint32_t a = pipeline.buffer() + at.a, b = pipeline.buffer() + at.b;
      if constexpr (is_fp8(W.a)) {
        add_in_float<W>(own, a, b, indices, [&] { release(pipeline.emptied()); });
      } else {
        start<W>(sums_, a, b, true, indices);
        hopper::await_batches<overlaps>();
        if (!overlaps || slab > 0)
          release(overlaps ? earlier : pipeline.emptied());
        earlier = pipeline.emptied();
      }
      if constexpr (IsSparse)
        hopper::hold_until_here(indices, b);
      pipeline.advance();
    }
    if constexpr (overlaps) {
      hopper::await_batches<0>();
      release(earlier);
    }
    if constexpr (!is_fp8(W.a))
      pin(sums_);
  }

  // wgmma keeps only about 14 bits of a sum of fp8 products. So each slab gets sums of its own,
  // for as many columns at a time as the registers allow.
  template <hopper::Wgmma W, class Release>
  MGPU_EARLY_INLINE __device__ void add_in_float(uint32_t (&own)[fp8_cols / 2], uint32_t a,
                                                 uint32_t b, const uint32_t (&indices)[2],
                                                 Release release) {
    constexpr int cols = fp8_cols;
#pragma unroll
    for (int first = 0; first < Cols; first += cols) {
      start<hopper::Wgmma{cols, W.a, W.b, false, false, IsSparse}>(own, a, b + first * 128, false,
                                                                   indices);
      hopper::await_batches<0>();
      pin(own);
      if (first + cols == Cols)
        release();
      add(own, first);
    }
  }

  // A narrow tile's slab is all latency, so two go at once. Returns how many it took.
  template <hopper::Wgmma W, class Release>
  MGPU_EARLY_INLINE __device__ int add_pairs_in_float(Pipeline &pipeline, StageLayout at, int slabs,
                                                      Release release) {
    uint32_t own[2][Cols / 2], emptied[2];
    clear(own[0]), clear(own[1]);
#pragma nounroll
    for (int pair = 0; pair < slabs / 2; ++pair) {
#pragma unroll
      for (int each = 0; each < 2; ++each) {
        pipeline.await_filled();
        start<W>(own[each], pipeline.buffer() + at.a, pipeline.buffer() + at.b, false, {});
        emptied[each] = pipeline.emptied();
        pipeline.advance();
      }
      hopper::await_batches<0>();
      pin(own[0]), pin(own[1]);
      release(emptied[0]), release(emptied[1]);
      add(own[0], 0), add(own[1], 0);
    }
    return slabs / 2 * 2;
  }

  MGPU_EARLY_INLINE __device__ void add(const uint32_t (&own)[fp8_cols / 2], int first_col) {
#pragma unroll
    for (int e = 0; e < fp8_cols / 2; ++e) {
      uint32_t &sum = sums_[first_col / 2 + e];
      sum = as_bits(as_float(sum) + as_float(own[e]));
      hopper::pin(sum);
    }
  }

  template <int Bytes>
  MGPU_EARLY_INLINE __device__ static void read_indices(const char *tile, int thread,
                                                        uint32_t (&indices)[2]) {
#pragma unroll
    for (int s = 0; s < 2; ++s)
      indices[s] = SparseAtom<MatrixCores::hopper>::indices_of(
          thread % 32, Bytes, [&](int line, int byte, int count) {
            const int place =
                CompressedTile{Bytes}.index_at(thread / 32 * 16 + line, s * 8 / Bytes + byte);
            return load_code(tile + place, count);
          });
  }

  uint32_t sums_[Cols / 2];
};

} // namespace mgpu::matmul_impl
