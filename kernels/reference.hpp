// The reference backend: plain loops whose bits do not depend on the group's size. A routine's
// NAME_reference.hpp overloads `compute` for Plain groups, or includes a body that is plain
// already.
#pragma once

#include "kernels/groups.hpp"
#include "kernels/operation.hpp"

namespace mgpu {

template <class Group> struct Plain : Group {};

// The steps of a plain body are plain too.
template <class Group, class Operation>
__device__ Int run(const Plain<Group> &group, const Operation &operation) {
  return compute(group, operation);
}

} // namespace mgpu
