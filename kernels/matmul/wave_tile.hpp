// A wave's sums, for Rows x Cols of C.
#pragma once

#include "backends/device/narrow/cores.hpp"
#include "kernels/matmul/epilogue.hpp"

namespace mgpu::matmul_impl {

// Whether WaveTile::accumulate_any takes the formats.
template <class Atom> constexpr bool can_emulate(Format a, Format b) {
  return a != Format::tf32 || Atom::takes(a, b);
}

template <class Atom, int Rows, int Cols> class WaveTile {
  static constexpr int down = Rows / Atom::rows, across = Cols / Atom::cols;
  static constexpr int a_words = Atom::a_shape.words(), b_words = Atom::b_shape.words();

public:
  // A lane's words of A and B, for one atom's depth.
  struct Fragments {
    uint32_t a[down][a_words], b[across][b_words];

    // A source's gather<Shape>(first, pieces) calls pieces(read), and read(line, word, to) takes
    // constants that count from the place `first`.
    template <class A, class B>
    MGPU_EARLY_INLINE __device__ Fragments(int lane, const A &of_a, const B &of_b) {
      gather<Atom::a_shape, Atom::rows>(lane, of_a, a, Atom::a_at);
      gather<Atom::b_shape, Atom::cols>(lane, of_b, b, Atom::b_at);
    }

    template <class A, class B>
    MGPU_EARLY_INLINE __device__ Fragments mapped(A of_a, B of_b) const {
      Fragments own = *this;
      map(own.a, of_a);
      map(own.b, of_b);
      return own;
    }
  };

  template <Format A, Format B> MGPU_EARLY_INLINE __device__ void accumulate(const Fragments &x) {
#pragma unroll
    for (int j = 0; j < across; ++j)
#pragma unroll
      for (int i = 0; i < down; ++i)
        Atom::template multiply<A, B>(x.a[i], x.b[j], sums_[i][j]);
  }

  MGPU_EARLY_INLINE __device__ bool accumulate(Format a, Format b, const Fragments &x) {
    return with_formats<Atom>(a, b,
                              [&]<Format A, Format B>() MGPU_EARLY_INLINE { accumulate<A, B>(x); });
  }

  // For a user's kernel, which has no workspace for converted copies. fp8 that the atom lacks is
  // widened, and uint8 is the sum of three parts that fit int8.
  MGPU_EARLY_INLINE __device__ void accumulate_any(Format a, Format b, const Fragments &x) {
    if (accumulate(a, b, x))
      return;
    if (is_fp8(a)) {
#pragma nounroll
      for (int shift = 0; shift < 32; shift += 16) {
        const auto widened = [shift](Format f) {
          return [=](uint32_t word) { return widened_pair(Minifloat::of(f), word >> shift); };
        };
        accumulate<Format::bfloat16, Format::bfloat16>(x.mapped(widened(a), widened(b)));
      }
    } else if constexpr (!Atom::takes(Format::uint8, Format::uint8)) {
      const auto part = [](int parts, int which) {
        return [=](uint32_t word) {
          return parts == 1 ? word : which < 2 ? word >> 1 & 0x7f7f7f7f : word & 0x01010101;
        };
      };
      const int of_a = a == Format::uint8 ? 3 : 1, of_b = b == Format::uint8 ? 3 : 1;
#pragma nounroll
      for (int each = 0; each < of_a * of_b; ++each)
        accumulate<Format::int8, Format::int8>(
            x.mapped(part(of_a, each % of_a), part(of_b, each / of_a)));
    }
  }

  // The general epilogue is long, so its loop stays rolled. With a custom step, the user's link
  // removes most of it.
  template <class... Custom>
  MGPU_EARLY_INLINE __device__ void finish(const Output &c, Offset problem, int lane, Unsigned row,
                                           Unsigned col, Custom... custom) const {
    constexpr bool is_custom = sizeof...(custom) > 0;
    if (!is_custom && c.is_plain())
      return finish_plainly(c, problem, lane, row, col);
    for_each_patch<is_custom && patches <= 4 ? patches : 1>(
        c, problem, lane, row, col,
        [&](const auto &patch, auto &own) MGPU_EARLY_INLINE { patch.finish(own, custom...); });
  }

  MGPU_EARLY_INLINE __device__ void finish_plainly(const Output &c, Offset problem, int lane,
                                                   Unsigned row, Unsigned col) const {
    for_each_patch<patches>(c, problem, lane, row, col,
                            [](const auto &patch, auto &own)
                                MGPU_EARLY_INLINE { patch.finish_plainly(own); });
  }

private:
  static constexpr int patches = down * Atom::runs_down;

  template <int Unrolled, class Visit>
  MGPU_EARLY_INLINE __device__ void for_each_patch(const Output &c, Offset problem, int lane,
                                                   Unsigned row, Unsigned col, Visit visit) const {
    constexpr int runs_down = Atom::runs_down, runs_across = Atom::runs_across,
                  cols = across * runs_across;
    const Position corner = Atom::c_at(lane);
#pragma unroll Unrolled
    for (int patch = 0; patch < patches; ++patch) {
      uint32_t own[cols][4] = {};
#pragma unroll
      for (int p = 0; p < patches; ++p)
#pragma unroll
        for (int e = 0; e < cols * 4; ++e) {
          const int j = e / 4, run = p % runs_down * runs_across + j % runs_across;
          const uint32_t sum = sums_[p / runs_down][j / runs_across][4 * run + e % 4];
          own[j][e % 4] = p == 0 || p == patch ? sum : own[j][e % 4];
        }
      const int first = patch / runs_down * Atom::rows + patch % runs_down * 4 + corner.row;
      visit(Patch<cols>(c, problem, row + first, col + corner.col, Atom::cols / runs_across), own);
    }
  }

  template <PieceShape Shape, int Lines, class Source, int Atoms, int Count, class Place>
  MGPU_EARLY_INLINE __device__ static void gather(int lane, const Source &source,
                                                  uint32_t (&words)[Atoms][Count], Place place_of) {
    source.template gather<Shape>(place_of(lane, 0), [&](auto read) MGPU_EARLY_INLINE {
#pragma unroll
      for (int atom = 0; atom < Atoms; ++atom)
#pragma unroll
        for (int piece = 0; piece < Shape.pieces; ++piece) {
          const PiecePlace at = place_of(0, piece);
          read(atom * Lines + at.line, at.word, words[atom] + piece * Shape.width);
        }
    });
    if constexpr (Shape.is_compressed)
#pragma unroll
      for (int atom = 0; atom < Atoms; ++atom)
        words[atom][Count - 1] =
            Atom::indices_of(lane, source.tile.element_bytes, [&](int line, int byte, int count) {
              return source.indices(atom * Lines + line, byte, count);
            });
  }

  template <int Atoms, int Count, class Change>
  MGPU_EARLY_INLINE __device__ static void map(uint32_t (&words)[Atoms][Count], Change change) {
#pragma unroll
    for (int e = 0; e < Atoms * Count; ++e)
      words[e / Count][e % Count] = change(words[e / Count][e % Count]);
  }

  uint32_t sums_[down][across][4 * Atom::runs_down * Atom::runs_across] = {};
};

} // namespace mgpu::matmul_impl
