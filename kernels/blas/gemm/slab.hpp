// A slab is one K-slice of a block's operand, A or transpose(B), in shared memory: Span x Depth
// elements, where the span is M or N and the depth is K. It is contiguous along the same dimension
// as in global memory, so that copies can be 16 bytes wide.
#pragma once

#include "backends/device/target.hpp"
#include "kernels/views/matrix.hpp"

namespace mgpu::gemm_impl {

// The contiguous dimension of an operand: M- or N-major (span), or K-major (depth).
enum class Adjacent : uint8_t { span, depth };

struct SlabLayout {
  int length, lines, pitch;

  // The pitch is padded, to avoid bank conflicts among an atom's lanes. Neighbouring lanes of AMD's
  // MFMA read 16 different lines, which an odd number of 8-byte words spreads over all banks.
  template <class T>
  static constexpr SlabLayout of(Adjacent adjacent, int span, int depth, bool for_mfma = false) {
    if (adjacent == Adjacent::span)
      return {span, depth, span + 32 / int(sizeof(T))};
    return {depth, span, depth + (for_mfma ? max(1, 8 / int(sizeof(T))) : 4)};
  }
  constexpr int elements() const { return lines * pitch; }
};

// One thread's part in copying an operand's slabs, one after another, to shared memory.
template <class T, Adjacent Along, int Span, int Depth, int Threads, bool ForMfma>
class SlabReader {
  static constexpr SlabLayout layout = SlabLayout::of<T>(Along, Span, Depth, ForMfma);
  static constexpr int alignment = layout.pitch * sizeof(T) % 16 == 0 ? 16 : 8;
  static constexpr int width = 16 / sizeof(T), vectors_per_line = layout.length / width;
  static constexpr int lines_per_pass = Threads / vectors_per_line;
  static constexpr int passes = divide_up(layout.lines, lines_per_pass);
  static_assert(Threads % vectors_per_line == 0);

public:
  static constexpr int elements = layout.elements();

  static constexpr int index(int i, int p) {
    return Along == Adjacent::span ? p * layout.pitch + i : i * layout.pitch + p;
  }

  // `source` starts at the block's first row and has the whole depth as its columns.
  __device__ SlabReader(Matrix<const T> source, unsigned thread)
      : stride_(Along == Adjacent::span ? source.col_stride : source.row_stride),
        start_(int(thread % vectors_per_line) * width), line_(int(thread / vectors_per_line)),
        span_(min(source.rows, Span)), next_(source.data + (line_ * stride_ + start_)),
        aligned_(uintptr_t(source.data) % 16 == 0 && stride_ % width == 0) {}

  // Whether a slab of full depth lies inside the matrix, and is aligned for 16-byte copies.
  __device__ bool is_regular() const { return aligned_ && span_ == Span; }

  // Starts to copy the next slab, which must be regular and of full depth.
  __device__ void fetch_regular(T *slab) {
    copy<16>(slab, layout.lines, 16);
    advance();
  }

  // Starts to copy the next slab, with zeros where it lies beyond the matrix.
  __device__ void fetch(T *slab, Int depth_left) {
    const int depth = min(depth_left, Depth);
    const int length = (Along == Adjacent::span ? span_ : depth) - start_;
    const int lines = (Along == Adjacent::span ? depth : span_) - line_;
    const int bytes = max(0, min(length, width)) * int(sizeof(T));
    copy<sizeof(Real<T>)>(slab, lines, bytes);
    advance();
  }

  // On targets without asynchronous copies, a fetch only loads registers, and this stores them.
  __device__ void store_staged(T *slab) const {
    for_each_pass(slab, [&](int pass, char *to, const char *) {
      __builtin_memcpy(__builtin_assume_aligned(to, alignment), staged_[pass], 16);
    });
  }

private:
  __device__ void advance() { next_ += Along == Adjacent::span ? Depth * stride_ : Depth; }

  template <class Visit> __device__ void for_each_pass(T *slab, Visit visit) const {
    if (layout.lines < lines_per_pass && line_ >= layout.lines)
      return;
    slab += line_ * layout.pitch + start_;
#pragma unroll
    for (int pass = 0; pass < passes; ++pass) {
      const int line = pass * lines_per_pass;
      visit(pass, reinterpret_cast<char *>(slab + line * layout.pitch),
            reinterpret_cast<const char *>(next_ + line * stride_));
    }
  }

  template <int Piece> __device__ void copy(T *slab, int lines, int bytes) {
    for_each_pass(slab, [&](int pass, char *to, const char *from) {
#pragma unroll
      for (int byte = 0; byte < 16; byte += Piece) {
        const bool valid = pass * lines_per_pass < lines && byte < bytes;
        if constexpr (target::async_copies) {
          target::copy_async<Piece>(to + byte, from + byte, valid);
        } else {
          uint32_t words[Piece / 4] = {};
          if (valid)
            __builtin_memcpy(words, __builtin_assume_aligned(from + byte, Piece), Piece);
          __builtin_memcpy(&staged_[pass][byte / 4], words, Piece);
        }
      }
    });
  }

  Offset stride_;
  int start_, line_, span_;
  const T *next_;
  bool aligned_;
  uint32_t staged_[passes][4] = {};
};

} // namespace mgpu::gemm_impl
