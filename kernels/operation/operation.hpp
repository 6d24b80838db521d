// An operation is a struct of checked views, such as Gemm<T>. Each way to carry it out is compiled
// once, into an archive member of its own, so that routines share each other's code.
// kernels/operations.toml lists them. An operation has either
//   steps(then)  which hands other operations to `then` in turn (kernels/operation/steps.hpp), or
//   breadth()    how many threads of a whole GPU it keeps busy, and a `compute` in NAME_group.hpp.
// kernels/operation/concepts.hpp lists what else it may offer.
#pragma once

#include "kernels/operation/concepts.hpp"

namespace mgpu {

class Queue;

// LAPACK's info, unless the operation names a Result.
template <class Operation> struct Yield {
  using Type = Int;
};
template <HasResult Operation> struct Yield<Operation> {
  using Type = typename Operation::Result;
};
template <class Operation> using ResultOf = typename Yield<Operation>::Type;

// For loose_threads(): a thread for every four elements of a line, or every four lines.
constexpr Int threads_for(Int elements) {
  return elements <= 64 ? elements : divide_up(elements, 4);
}
template <class T> constexpr Int threads_for(Matrix<T> a) {
  const Matrix<T> by_columns = a.row_stride == 1 ? a : a.transposed();
  return at_most_int(Offset(by_columns.rows) * divide_up(by_columns.cols, 4));
}

// By a group of threads (kernels/groups/groups.hpp), which all call with the same operation and can
// all see its inputs. On return they all see its outputs, and have the same result.
template <class Group, class Operation>
__device__ ResultOf<Operation> run(const Group &group, const Operation &operation);

// By a whole GPU. `result` is device memory. For an info it holds 0; a Result is written once.
template <class Operation>
void enqueue(Queue &queue, const Operation &operation, ResultOf<Operation> *result = nullptr);

} // namespace mgpu
