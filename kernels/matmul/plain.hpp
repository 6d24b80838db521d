// Products without matrix instructions: for a thread, the CPU and the reference backend.
#pragma once

#include "kernels/matmul/epilogue.hpp"

namespace mgpu::matmul_impl {

constexpr Offset runs_of(const Output &c) { return divide_up<Offset>(c.rows, 4) * c.cols; }

// The run of four rows with that number, counted down the columns.
template <class... Custom>
MGPU_EARLY_INLINE __device__ void multiply_run(const Matmul &op, Offset problem, Offset run,
                                               Custom... custom) {
  const Offset down = divide_up<Offset>(op.c.rows, 4), row = run % down * 4, col = run / down;
  const Factor a = op.a.of(problem), b = op.b.of(problem);
  uint32_t sums[1][4] = {};
#pragma nounroll
  for (Int p = 0; p < op.depth; ++p)
#pragma unroll
    for (int i = 0; i < 4; ++i) {
      const Offset line = min<Offset>(row + i, op.c.rows - 1);
      uint32_t &sum = sums[0][i];
      if (op.c.has_integer_sums)
        sum += integer_at(a, line, p) * integer_at(b, col, p);
      else
        sum = as_bits(decode(a.format, code_at(a, line, p)) * decode(b.format, code_at(b, col, p)) +
                      as_float(sum));
    }
  Patch<1>(op.c, problem, Unsigned(row), Unsigned(col), 1).finish(sums, custom...);
}

// Each element is decoded once for a whole tile, and the compiler can vectorise the sums.
template <class Sum> class CpuTile {
public:
  static constexpr int side = 64;

  __device__ CpuTile(const Matmul &op, Offset problem, Int row, Int col) {
    const int rows = int(min<Int>(op.c.rows - row, side)),
              cols = int(min<Int>(op.c.cols - col, side));
    const int padded = divide_up(rows, 4) * 4;
    for (int j = 0; j < cols; ++j)
      __builtin_memset(sums_[j], 0, padded * sizeof(Sum));
    for (Offset first = 0; first < op.depth; first += side) {
      const int depth = int(min<Offset>(op.depth - first, side));
      decode_block(op.a.of(problem), row, rows, first, depth, a_);
      decode_block(op.b.of(problem), col, cols, first, depth, b_);
      for (int j = 0; j < cols; ++j)
        for (int p = 0; p < depth; ++p)
          for (int i = 0; i < rows; ++i)
            sums_[j][i] += a_[p][i] * b_[p][j];
    }
    for (int j = 0; j < cols; ++j)
      for (int i = 0; i < rows; i += 4) {
        uint32_t run[1][4];
        __builtin_memcpy(run, &sums_[j][i], sizeof run);
        Patch<1>(op.c, problem, row + i, col + j, 1).finish(run);
      }
  }

private:
  __device__ static void decode_block(const Factor &x, Int line, int lines, Offset first, int depth,
                                      Sum (&to)[side][side]) {
    for (int p = 0; p < depth; ++p)
      for (int i = 0; i < lines; ++i)
        if constexpr (__is_same(Sum, float))
          to[p][i] = decode(x.format, code_at(x, line + i, first + p));
        else
          to[p][i] = integer_at(x, line + i, first + p);
  }

  Sum a_[side][side], b_[side][side], sums_[side][side];
};

template <class Sum> __device__ void multiply_on_cpu(const Matmul &op, int rank, int size) {
  constexpr Int side = CpuTile<Sum>::side;
  const Offset down = divide_up(op.c.rows, side), tiles = down * divide_up(op.c.cols, side);
  for (Offset item = rank; item < tiles * op.count; item += size)
    CpuTile<Sum>(op, item / tiles, Int(item % down) * side, Int(item % tiles / down) * side);
}

} // namespace mgpu::matmul_impl
