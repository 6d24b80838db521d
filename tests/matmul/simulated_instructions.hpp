// The low-precision matrix instructions of a wave, from the PTX ISA's "Matrix Fragments" and
// "Sparse matrix storage", and from AMD's matrix instruction calculator.
#pragma once

#include "backends/device/narrow/cores.hpp"
#include "backends/device/target.hpp"
#include "tests/matmul/numbers.hpp"

namespace mgpu {
namespace simulator {

[[clang::no_sanitize("address", "undefined")]] inline double
element(Format format, const uint32_t *words, int index) {
  static float tables[11][1 << 16];
  const int bits = 8 * bytes_of(format);
  const uint32_t code = words[index * bits / 32] >> (index * bits % 32) & ~0U >> (32 - bits);
  if (format == Format::tf32)
    return as_float(code & ~0x1fffU);
  float &known = tables[int(format) - MGPU_FLOAT][code];
  if (known == 0 && code != 0)
    known = float(test::value_of(int(format), code));
  return known;
}

inline void add_to(uint32_t &sum, Format format, double terms) {
  sum = is_byte_integer(format) ? sum + uint32_t(int64_t(terms))
                                : as_bits(float(as_float(sum) + terms));
}

// What each lane of the wave gives to an instruction.
struct Given {
  const uint32_t *a, *b;
};

inline void with_all_lanes(int lanes, Given own,
                           const std::function<void(const Given *)> &compute) {
  if (lanes != launch().wave_size)
    std::abort();
  const Operands *all = meet(Instruction::matrix, lanes,
                             {{std::bit_cast<double>(own.a), std::bit_cast<double>(own.b)}, 0, 0});
  Given given[64];
  for (int each = 0; each < lanes; ++each)
    given[each] = {std::bit_cast<const uint32_t *>(all[each].a[0]),
                   std::bit_cast<const uint32_t *>(all[each].a[1])};
  compute(given);
  meet(Instruction::matrix, lanes, {}); // until then, the others may read this lane's words
}

// The position along the depth of a row's kept value, for sparsity selector 0. With 16 bits, two
// lanes of a quad each have half of rows g and g + 8. With 8 bits, each of the four has half of
// one.
inline int sparse_position(int bytes, int row, int kept, auto metadata_of_lane) {
  const int g = row % 8, lower = row / 8;
  const uint32_t bits =
      bytes == 2 ? metadata_of_lane(4 * g + kept / 8) >> (16 * lower + 2 * (kept % 8))
                 : metadata_of_lane(4 * g + lower + 2 * (kept / 16)) >> (2 * (kept % 16));
  return kept / 2 * 4 + int(bits & 3);
}

// With g = lane / 4 and t = lane % 4, register r of A is word t + 4(r / 2) of row g + 8(r % 2), and
// of B word t + 4r of column g. Sum i is C[g + 8(i / 2)][2t + i % 2].
inline void narrow_mma(Format of_a, Format of_b, bool is_sparse, Given own, uint32_t *c) {
  with_all_lanes(32, own, [&](const Given *all) {
    const int per_word = 4 / bytes_of(of_a);
    for (int i = 0; i < 4; ++i) {
      const int row = lane() / 4 + 8 * (i / 2), col = 2 * (lane() % 4) + i % 2;
      double terms = 0;
      for (int e = 0; e < 8 * per_word; ++e) {
        const int k =
            is_sparse ? sparse_position(bytes_of(of_a), row, e, [&](int l) { return all[l].a[4]; })
                      : e;
        const int x = e / per_word, y = k / per_word;
        terms += element(of_a, all[4 * (row % 8) + x % 4].a + row / 8 + 2 * (x / 4), e % per_word) *
                 element(of_b, all[4 * col + y % 4].b + y / 4, k % per_word);
      }
      add_to(c[i], of_a, terms);
    }
  });
}

// Lane 16q + i has the qth quarter of row i of A, and likewise of B's column. Sum e of lane 16q + j
// is D[4q + e][j]. A sparse lane has the indices of its own values.
inline void narrow_mfma(Format of_a, Format of_b, int words, bool is_sparse, Given own,
                        uint32_t *c) {
  with_all_lanes(64, own, [&](const Given *all) {
    for (int e = 0; e < 4; ++e) {
      double terms = 0;
      for (int q = 0; q < 4; ++q) {
        const uint32_t *a = all[16 * q + lane() / 16 * 4 + e].a, *b = all[16 * q + lane() % 16].b;
        for (int k = 0; k < 4 * words / bytes_of(of_a); ++k)
          terms += element(of_a, a, k) *
                   element(of_b, b, is_sparse ? k / 2 * 4 + int(a[2] >> 2 * k & 3) : k);
      }
      add_to(c[e], of_a, terms);
    }
  });
}

// On RDNA 3, lanes i and i + 16 both have row i, and sum e of lane 16h + j is D[2e + h][j]. On
// RDNA 4, each of them has half of the row, and that sum is D[8h + e][j].
inline void wmma(bool is_rdna3, Format of_a, Format of_b, Given own, uint32_t *c) {
  with_all_lanes(32, own, [&](const Given *all) {
    const int half = lane() / 16;
    for (int e = 0; e < 8; ++e) {
      double terms = 0;
      for (int k = 0; k < 16; ++k) {
        const int first = 16 * (is_rdna3 ? half : k / 8), index = is_rdna3 ? k : k % 8;
        terms += element(of_a, all[first + (is_rdna3 ? 2 * e + half : 8 * half + e)].a, index) *
                 element(of_b, all[first + lane() % 16].b, index);
      }
      add_to(c[e], of_a, terms);
    }
  });
}

} // namespace simulator

inline void load_matrices(const void *own, uint32_t *words) {
  simulator::with_all_lanes(
      32, {static_cast<const uint32_t *>(own), nullptr}, [&](const simulator::Given *all) {
        for (int matrix = 0; matrix < 4; ++matrix)
          words[matrix] = all[8 * matrix + simulator::lane() / 4].a[simulator::lane() % 4];
      });
}

template <Format A, Format B>
void nvptx::narrow_mma(const uint32_t (&a)[4], const uint32_t (&b)[2], uint32_t (&c)[4]) {
  simulator::narrow_mma(A, B, false, {a, b}, c);
}
template <Format A, Format B>
void nvptx::sparse_mma(const uint32_t *a, const uint32_t *b, uint32_t (&c)[4]) {
  simulator::narrow_mma(A, B, true, {a, b}, c);
}
inline uint32_t nvptx::multiply_halves(uint32_t x, uint32_t y) {
  const auto product = [&](int e) {
    return test::code_of(MGPU_HALF, simulator::element(Format::half, &x, e) *
                                        simulator::element(Format::half, &y, e));
  };
  return product(0) | product(1) << 16;
}

template <MatrixCores Cores, Format A, Format B>
void amdgpu::mfma(const uint32_t *a, const uint32_t *b, uint32_t *c) {
  simulator::narrow_mfma(A, B, instruction_words(Cores, A), false, {a, b}, c);
}
template <MatrixCores Cores, Format A, Format B>
void amdgpu::smfmac(const uint32_t *a, const uint32_t *b, uint32_t *c) {
  simulator::narrow_mfma(A, B, 2, true, {a, b}, c);
}
template <MatrixCores Cores, Format A, Format B>
void amdgpu::wmma(const uint32_t *a, const uint32_t *b, uint32_t *c) {
  simulator::wmma(Cores == MatrixCores::rdna3, A, B, {a, b}, c);
}

} // namespace mgpu
