// A batch of operations that are IsPointwise. The elements of all problems are numbered as one
// list, so that problems of any size fill the waves and keep several loads in flight.
#pragma once

#include "kernels/operation/batch_kernel.hpp"

namespace mgpu {

// Divides numbers below 2^31 by a multiplication (Granlund and Montgomery, PLDI 1994).
class IndexDivisor {
public:
  constexpr explicit IndexDivisor(unsigned divisor)
      : divisor_(divisor), shift_(divisor == 1 ? 31 : 63 - __builtin_clz(divisor - 1)),
        multiplier_(uint32_t(divide_up<uint64_t>(uint64_t(1) << shift_, divisor))) {}

  constexpr unsigned quotient(unsigned x) const {
    return unsigned(uint64_t(x) * multiplier_ >> shift_);
  }
  constexpr unsigned remainder(unsigned x) const { return x - quotient(x) * divisor_; }

private:
  unsigned divisor_, shift_;
  uint32_t multiplier_;
};

template <IsPointwise Operation> struct PointwiseBatchKernel {
  using Value = decltype(Operation{}.value(0, 0));
  static constexpr int threads = 256, repeats = sizeof(Value) > 4 ? 4 : 8;
  Operation model;
  BatchSlice slice;
  bool lines_are_rows;
  IndexDivisor length, lines;
  unsigned elements;

  static constexpr BlockShape shape(Gpu) { return {threads, 0, false, 3}; }

  // All loads come before the stores, which the compiler must assume to alias them. Threads past
  // the end repeat the last element's loads.
  template <Gpu> __device__ void run() const {
    Value values[repeats], *places[repeats];
#pragma unroll
    for (int next = 0; next < repeats; ++next) {
      const unsigned own =
          (target::block_index() * repeats + next) * threads + target::block_rank();
      const unsigned element = min(own, elements - 1), line = length.quotient(element);
      const unsigned along = length.remainder(element), across = lines.remainder(line);
      const unsigned i = lines_are_rows ? across : along, j = lines_are_rows ? along : across;
      const Operation op = slice.of(model, lines.quotient(line));
      values[next] = op.value(i, j);
      places[next] = own < elements ? op.output().address(i, j) : nullptr;
    }
#pragma unroll
    for (int next = 0; next < repeats; ++next)
      if (places[next])
        *places[next] = by_parts(values[next]);
  }
};

// The body for groups takes what is left: an increment of 0, a huge problem, or skipped problems.
template <IsPointwise Operation>
void plan(Queue &queue, const Batch<Operation> &batch, Int *infos) {
  using Kernel = PointwiseBatchKernel<Operation>;
  const auto output = batch.model.output();
  const Offset each = Offset(output.rows) * output.cols;
  if (each == 0)
    return;
  if (output.row_stride == 0 || each > 1 << 30 || batch.problems.skip_if)
    return launch_loose(queue, batch, infos);
  const bool by_rows = output.cols > 1 && output.row_stride != 1;
  const IndexDivisor length(by_rows ? output.cols : output.rows);
  const IndexDivisor lines(by_rows ? output.rows : output.cols);
  for_each_slice(batch, infos, each, [&](const BatchSlice &slice) {
    const Offset elements = slice.problems.count * each;
    queue.launch(Kernel{batch.model, slice, by_rows, length, lines, unsigned(elements)},
                 divide_up<Offset>(elements, Kernel::threads * Kernel::repeats));
  });
}

} // namespace mgpu
