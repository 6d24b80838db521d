// In-place transposition by cycle following, which needs no workspace. Each element moves to a
// place that another may leave in turn. Such moves form cycles, and chains that start where no
// element arrives. Each is one thread's work: a chain belongs to its first place, and a cycle to
// its lowest.
#pragma once

#include "kernels/blas/extensions/imatcopy.hpp"
#include "kernels/groups/loops.hpp"

namespace mgpu {
namespace extensions_impl {

// Places count elements from the array's start.
template <class T> struct Moves {
  const Imatcopy<T> &op;

  __device__ bool is_source(Offset place) const {
    return place % op.a.col_stride < op.a.rows && place / op.a.col_stride < op.a.cols;
  }
  __device__ bool is_destination(Offset place) const {
    return place % op.new_ld < (op.transposes ? op.a.cols : op.a.rows) &&
           place / op.new_ld < (op.transposes ? op.a.rows : op.a.cols);
  }
  __device__ Offset next(Offset place) const {
    const Matrix<T> to = op.destination();
    return place % op.a.col_stride * to.row_stride + place / op.a.col_stride * to.col_stride;
  }

  __device__ bool leads(Offset start) const {
    if (!is_destination(start))
      return true;
    Offset place = next(start);
    // Without a transposition all elements move one way, and a cycle is one that stays.
    while (op.transposes && place > start && is_source(place))
      place = next(place);
    return place == start;
  }

  __device__ void follow(Offset start) const {
    T moving = by_parts(op.a.data[start]);
    Offset place = next(start);
    for (; place != start && is_source(place); place = next(place)) {
      const T displaced = by_parts(op.a.data[place]);
      op.a.data[place] = op.scaled(moving);
      moving = displaced;
    }
    op.a.data[place] = op.scaled(moving);
  }
};

} // namespace extensions_impl

template <ThreadGroup Group, class T>
__device__ Int compute(const Group &group, const Imatcopy<T> &op) {
  const extensions_impl::Moves<T> moves{op};
  const Matrix<T> a = op.a;
  const bool keeps_places = a.col_stride == op.new_ld && (!op.transposes || a.rows == a.cols);
  for_each_element(group, a.rows, a.cols, [&](Offset i, Offset j) {
    if (!keeps_places) {
      if (const Offset start = i + j * a.col_stride; moves.leads(start))
        moves.follow(start);
    } else if (!op.transposes || i >= j) { // the common cases, without divisions
      T &other = op.destination()(i, j);
      const T own = by_parts(a(i, j));
      a(i, j) = op.scaled(by_parts(other));
      other = op.scaled(own);
    }
  });
  group.sync();
  return 0;
}

} // namespace mgpu
