// A batch of operations that are IsPointwise. The elements of all problems are numbered as one
// list, so that problems of any size fill the waves and keep several loads in flight.
#pragma once

#include "backends/device/streaming.hpp"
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

// A block has consecutive elements. It first looks up the arrays of their problems, once for all.
template <IsPointwise Operation> struct PointwiseBatchKernel {
  using Value = decltype(Operation{}.value(0, 0));
  static constexpr int threads = 256, repeats = sizeof(Value) > 4 ? 4 : 8;
  static constexpr int most_problems = 2 * threads, most_arrays = 3;
  static constexpr int shared_bytes = most_problems * most_arrays * sizeof(uintptr_t);
  Operation model;
  BatchSlice slice;
  bool lines_are_rows;
  IndexDivisor line_length, problem_length;
  unsigned elements, block_length;

  static constexpr BlockShape shape(Gpu) { return {threads, shared_bytes, false, 4}; }

  // All loads come before the stores, which the compiler must assume to alias them. Threads past
  // the end repeat the last element's loads.
  template <Gpu> __device__ void run() const {
    const unsigned first = target::block_index() * block_length, thread = target::block_rank();
    const unsigned count = min(block_length, elements - first);
    const unsigned skipped = problem_length.remainder(first);
    look_up(problem_length.quotient(first), problem_length.quotient(skipped + count - 1));
    Value values[repeats], *places[repeats];
#pragma unroll
    for (int next = 0; next < repeats; ++next) {
      const unsigned element = skipped + min(thread + next * threads, count - 1);
      const Operation op = looked_up(problem_length.quotient(element));
      const unsigned within = problem_length.remainder(element);
      const unsigned along = line_length.remainder(within), line = line_length.quotient(within);
      const unsigned i = lines_are_rows ? line : along, j = lines_are_rows ? along : line;
      values[next] = op.value(i, j);
      places[next] = op.output().address(i, j);
    }
#pragma unroll
    for (int next = 0; next < repeats; ++next)
      if (thread + next * threads < count)
        store_whole(places[next], values[next]);
  }

private:
  // The block's problems count from 0.
  __device__ static uintptr_t *addresses_of(unsigned own) {
    return static_cast<uintptr_t *>(target::block_memory<shared_bytes>()) + own * most_arrays;
  }
  __device__ void look_up(unsigned first_problem, unsigned last_own) const {
#pragma nounroll
    for (unsigned own = target::block_rank(); own <= last_own; own += threads)
      slice.of(model, first_problem + own).arrays([&](const auto *...arrays) {
        static_assert(sizeof...(arrays) <= most_arrays);
        uintptr_t *address = addresses_of(own);
        ((*address++ = uintptr_t(arrays)), ...);
      });
    target::block_barrier();
  }
  __device__ Operation looked_up(unsigned own) const {
    Operation op = model;
    const uintptr_t *address = addresses_of(own);
    op.arrays([&]<class... T>(T *&...arrays) {
      ((arrays = target::in_global_memory<T>(*address++)), ...);
    });
    return op;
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
  const IndexDivisor line_length(by_rows ? output.cols : output.rows), problem_length(each);
  // A block may start within a problem, and so meet one more.
  const auto block_length =
      unsigned(min<Offset>(Kernel::threads * Kernel::repeats, (Kernel::most_problems - 1) * each));
  for_each_slice(batch, infos, each, [&](const BatchSlice &slice) {
    const auto elements = unsigned(slice.problems.count * each);
    queue.launch(
        Kernel{batch.model, slice, by_rows, line_length, problem_length, elements, block_length},
        divide_up(elements, block_length));
  });
}

} // namespace mgpu
