// An operation is a struct of checked views, such as Gemm<T>. Each way to carry it out is compiled
// once, into an archive member of its own, so that routines share each other's code.
#pragma once

#include "kernels/matrix.hpp"

namespace mgpu {

class Queue;

// By a group of threads (kernels/groups.hpp), which all call with the same operation and can all
// see its inputs. On return they all see its outputs. The result is LAPACK's info.
// The body is `compute`, in NAME_group.hpp.
template <class Group, class Operation>
__device__ Int run(const Group &group, const Operation &operation);

// By a whole GPU. `info` is a word of device memory that holds 0, for operations that have one.
// The body is `plan`, in NAME_gpu.hpp.
template <class Operation>
void enqueue(Queue &queue, const Operation &operation, Int *info = nullptr);

// The same two for the reference backend (kernels/reference.hpp). `order` is the largest dimension.
template <class Group, class Operation>
__device__ Int run_reference(const Group &group, const Operation &operation);
template <class Operation>
void enqueue_reference(Queue &queue, const Operation &operation, Int order, Int *info);

} // namespace mgpu
