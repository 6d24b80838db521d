// A slab is one K-slice of a block's operand, A or transpose(B), in shared memory: Span x Depth
// elements, where the span is M or N and the depth is K. It is contiguous along the same dimension
// as in global memory, so that copies can be 16 bytes wide.
#pragma once

#include "backends/device/target.hpp"
#include "kernels/views/matrix.hpp"

namespace mgpu::gemm_impl {

// The contiguous dimension of an operand: M- or N-major (span), or K-major (depth).
enum class Adjacent : uint8_t { span, depth };

// Both layouts keep an atom's lanes from bank conflicts. One pads the lines. The other, for AMD's
// MFMA, permutes each line by an XOR, and so fits two blocks of dgemm in 64 KiB.
enum class Spread : uint8_t { padded, swizzled };

struct SlabLayout {
  int length, lines, pitch;

  template <class T>
  static constexpr SlabLayout of(Adjacent adjacent, Spread spread, int span, int depth) {
    const bool by_span = adjacent == Adjacent::span;
    const int length = by_span ? span : depth, padding = by_span ? 32 / int(sizeof(T)) : 4;
    return {length, by_span ? depth : span, length + (spread == Spread::padded ? padding : 0)};
  }
  constexpr int elements() const { return lines * pitch; }
};

// One thread's part in copying an operand's slabs, one after another, to shared memory.
template <class T, Adjacent Along, int Span, int Depth, int Threads, Spread Spreads>
class SlabReader {
  static constexpr SlabLayout layout = SlabLayout::of<T>(Along, Spreads, Span, Depth);
  static_assert(Spreads == Spread::padded || __builtin_popcount(layout.length) == 1);
  static constexpr int width = 16 / sizeof(T), vectors_per_line = layout.length / width;
  static constexpr int lines_per_pass = Threads / vectors_per_line;
  static constexpr int passes = divide_up(layout.lines, lines_per_pass);
  static_assert(Threads % vectors_per_line == 0);

public:
  static constexpr int elements = layout.elements();

  // Returns element(i, p) for the part of the slab that starts at (first_i, first_p).
  MGPU_EARLY_INLINE __device__ static auto part_at(const T *slab, int first_i, int first_p) {
    if constexpr (Spreads == Spread::swizzled)
      return [=](int i, int p) -> const T & { return slab[index(first_i + i, first_p + p)]; };
    else
      return [corner = slab + index(first_i, first_p)](int i, int p) -> const T & {
        return corner[index(i, p)];
      };
  }

  // `source` starts at the block's first row and has the whole depth as its columns.
  __device__ SlabReader(Matrix<const T> source, unsigned thread)
      : stride_(Along == Adjacent::span ? source.col_stride : source.row_stride),
        start_(int(thread % vectors_per_line) * width), line_(int(thread / vectors_per_line)),
        span_(min(source.rows, Span)), next_(source.data + (line_ * stride_ + start_)),
        aligned_(uintptr_t(source.data) % 16 == 0 && stride_ % width == 0) {}

  // Whether a slab of full depth suits 16-byte copies. Asynchronous ones can leave out what lies
  // beyond the matrix with no branch. Others need a slab that lies inside it.
  __device__ bool is_regular() const {
    return aligned_ &&
           (target::async_copies ? Along == Adjacent::depth || span_ % width == 0 : span_ == Span);
  }

  // Starts to copy the next slab, which must be regular and of full depth.
  __device__ void fetch_regular(T *slab) {
    if constexpr (!target::async_copies)
      copy<16>(slab, layout.lines, 16);
    else if constexpr (Along == Adjacent::span)
      copy<16>(slab, layout.lines, start_ < span_ ? 16 : 0);
    else
      copy<16>(slab, span_ - line_, 16);
  }

  // Starts to copy the next slab, with zeros where it lies beyond the matrix.
  template <bool Interleaves> __device__ void fetch(T *slab, Int depth_left) {
    const int depth = min(depth_left, Depth);
    const int length = Along == Adjacent::span ? span_ : depth;
    const int lines = (Along == Adjacent::span ? depth : span_) - line_;
    if constexpr (Interleaves)
      copy_interleaved(slab, lines, length);
    else
      copy<sizeof(Real<T>)>(slab, lines, max(0, min(length - start_, width)) * int(sizeof(T)));
  }

  __device__ void advance() { next_ += Along == Adjacent::span ? Depth * stride_ : Depth; }

  // On targets without asynchronous copies, a fetch only loads registers, and this stores them.
  __device__ void store_staged(T *slab) const {
    constexpr bool moves_words = Spreads == Spread::swizzled && Along == Adjacent::depth;
    constexpr int piece = moves_words ? word : width, bytes = piece * sizeof(T);
    for_each_pass(slab, [&](int pass, void *to, const char *) {
#pragma unroll
      for (int e = 0; e < width; e += piece) {
        if constexpr (Spreads == Spread::swizzled)
          to = slab + swizzled_index(line_ + pass * lines_per_pass, start_ + e);
        __builtin_memcpy(__builtin_assume_aligned(to, bytes), &staged_[pass][e * sizeof(T) / 4],
                         bytes);
      }
    });
  }

private:
  static constexpr int word = max(1, 8 / int(sizeof(T))); // what moves as one in a K-major line

  // Runs of 16 lanes read neighbouring rows, each run at its own K. The banks cover 128 bytes.
  static constexpr int swizzled_index(unsigned line, unsigned position) {
    constexpr int length = layout.length, bytes = sizeof(T);
    constexpr unsigned lines_across_banks = max(1, 128 / (length * bytes)),
                       period = min(length, 128 / bytes), words = min(length / word, 16);
    const unsigned mask =
        Along == Adjacent::span ? line * 16 % period : line / lines_across_banks % words * word;
    return int(line * length + (position ^ mask));
  }

  static constexpr int index(int i, int p) {
    const int line = Along == Adjacent::span ? p : i, position = Along == Adjacent::span ? i : p;
    return Spreads == Spread::swizzled ? swizzled_index(line, position)
                                       : line * layout.pitch + position;
  }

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

  // The threads of a line take its elements in turn, so that each narrow copy is coalesced.
  __device__ void copy_interleaved(T *slab, int lines, int length) {
    const int first = start_ / width;
    for_each_pass(slab, [&](int pass, char *to, const char *from) {
#pragma unroll
      for (int turn = 0; turn < layout.length; turn += vectors_per_line) {
        const int shift = (first + turn - start_) * int(sizeof(T));
        target::copy_async<sizeof(T)>(to + shift, from + shift,
                                      pass * lines_per_pass < lines && first + turn < length);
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
