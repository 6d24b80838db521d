// Batched dot products. A Segment sums a problem, or a part of one where long problems are too few
// to fill the GPU. A second kernel then adds the parts in a fixed order.
#pragma once

#include "kernels/blas/level1/sums_group.hpp"
#include "kernels/groups/loops.hpp"
#include "kernels/groups/segment.hpp"
#include "kernels/operation/batch_kernel.hpp"

namespace mgpu {
namespace level1_impl {

template <class T> struct DotSegmentsKernel : BatchKernel<Dot<T>> {
  static constexpr int ahead = 32 / sizeof(T);
  int width;
  T *sums; // one for each segment

  template <Gpu> __device__ void run() const {
    const Segment segment(width);
    const bool has_problem = this->slice.has(this->problem());
    const Dot<T> op = this->slice.of(this->model, this->problem());
    struct Factors {
      T x, y;
    };
    T own = T(0);
    read_ahead<ahead, Unsigned>(
        this->rank(), has_problem ? op.x.size : 0, this->threads_each,
        [&](Unsigned i) { return Factors{by_parts(op.x[i]), by_parts(op.y[i])}; },
        [&](Unsigned /*i*/, const Factors &read) {
          own = multiply_add(as_matrix(op.x).as_read(read.x), read.y, own);
        });
    const T sum = segment.reduce(own, plus);
    if (has_problem && segment.rank() == 0)
      sums[this->thread() / width] = by_parts(sum);
  }
};

// A block for each problem.
template <class T> struct AddPartsKernel {
  static constexpr int threads = 128;
  const T *sums;
  int parts;
  T *results;

  static constexpr BlockShape shape(Gpu) { return {threads, 0}; }

  template <Gpu> __device__ void run() const {
    const Block<threads> block;
    const T *own = sums + Offset(target::block_index()) * parts;
    const T total =
        fold<4>(block, 0, parts, T(0), [&](T sum, Offset part) { return sum + own[part]; }, plus);
    if (block.rank() == 0)
      results[target::block_index()] = by_parts(total);
  }
};

} // namespace level1_impl

template <class T> void plan(Queue &queue, const Batch<Dot<T>> &batch, T *results) {
  using Kernel = level1_impl::DotSegmentsKernel<T>;
  const Int size = batch.model.x.size;
  const Offset count = batch.problems.count, to_fill = Offset(queue.processors) * 64;
  const int width = Segment::width_for(divide_up<Int>(size, Kernel::ahead));
  const auto parts = int(max<Offset>(1, min<Offset>(size / (width * 32), to_fill / count)));
  const Workspace<T> partial_sums(queue, parts > 1 ? count * parts : 0, Contents::any);
  T *sums = parts > 1 ? partial_sums.data() : results;
  const int threads_each = width * parts;
  for_each_slice(batch, nullptr, threads_each, [&](const BatchSlice &slice) {
    queue.launch(Kernel{{batch.model, slice, unsigned(threads_each)}, width, sums},
                 divide_up<Offset>(slice.problems.count * threads_each, Kernel::threads));
    sums += slice.problems.count * parts;
  });
  queue.launch(level1_impl::AddPartsKernel<T>{partial_sums.data(), parts, results},
               parts > 1 ? count : 0);
}

MGPU_KERNEL(segments, level1_impl::DotSegmentsKernel<Scalar>)
MGPU_KERNEL(add_parts, level1_impl::AddPartsKernel<Scalar>)
MGPU_KERNEL(mixed, MixedGroupKernel<Dot<Scalar>>)

} // namespace mgpu
