// A batch of small products. A block copies the whole stretch of memory that holds some problems'
// factors to shared memory, and their results back, so any size and alignment gets wide accesses.
#pragma once

#include "kernels/matmul/matmul.hpp"

namespace mgpu::matmul_impl {

// Where a block keeps its problems. Each array keeps its offset from a multiple of 16 bytes.
struct Staging {
  static constexpr int bytes = 27 << 10;
  int problems = 0; // for each block, or 0 if not even one fits
  int b_at = 0, c_at = 0;
  bool stages_c = false;

  // `side` is that of a wave's tile. Its reads may run to the end of a tile and of a step.
  constexpr Staging(const Matmul &op, int side, Offset most_problems) {
    const Output &c = op.c;
    stages_c = c.is_plain() && c.col_stride == c.rows * c.row_stride &&
               c.batch_stride == c.cols * c.col_stride;
    const Int step = 64 / op.a.bytes(), depth = divide_up(op.depth, step) * step;
    const auto fits = [&](Offset count) {
      const auto room = [](Offset used) { return divide_up<Offset>(used, 16) * 16 + 16; };
      const auto reach = [&](const Factor &x, Int lines) {
        return room(stretch(x, count, divide_up<Int>(lines, side) * side, depth));
      };
      const Offset b = room(stretch(op.a, count, c.rows, op.depth)),
                   after = b + room(stretch(op.b, count, c.cols, op.depth));
      b_at = int(b), c_at = int(after);
      return max(max(reach(op.a, c.rows), b + reach(op.b, c.cols)),
                 after + (stages_c ? room(count * c.batch_stride) : 0)) <= bytes;
    };
    stages_c = stages_c && fits(1);
    const Offset each = op.a.batch_stride + op.b.batch_stride + (stages_c ? c.batch_stride : 0);
    problems = int(min(most_problems, bytes / max<Offset>(each, 1) + 1));
    while (problems > 0 && !fits(problems))
      problems -= 1 + problems / 16;
  }

  static constexpr Offset stretch(const Factor &x, Offset problems, Int lines, Int depth) {
    return (problems - 1) * x.batch_stride + (lines - 1) * x.line_stride() +
           (depth - 1) * x.depth_stride() + x.bytes();
  }
};

} // namespace mgpu::matmul_impl
