// Loops and sums that a group's threads split among them. In a reference group, no result depends
// on the number of threads.
#pragma once

#include "backends/device/recompute.hpp"
#include "kernels/groups/groups.hpp"
#include "kernels/views/band.hpp"

namespace mgpu {

constexpr auto plus = [](auto a, auto b) { return a + b; };
// A maximum that propagates NaN.
constexpr auto larger = [](auto a, auto b) {
  return a < b || b != b ? b : a; // NOLINT(misc-redundant-expression)
};

// The step of an unrolled loop. A user's kernel has no registers to spare for its addresses.
template <class N> MGPU_EARLY_INLINE __device__ N next_index(N i, N step) {
  return is_own_kernel ? i + step : untracked(N(i + step));
}

// Whether the compiler may unroll a thread's loop. Where a team may make the call instead, the
// registers for that would let fewer teams run at a time.
template <Workers Group> MGPU_EARLY_INLINE __device__ bool may_unroll(Int length) {
  if constexpr (is_thread<Group> && target::register_order > 0)
    return target::is_known_size(length) || target::has_no_idle_threads();
  return is_thread<Group>;
}

template <Workers Group, class Visit>
__device__ void for_each_index(const Group &group, Offset first, Offset end, Visit visit) {
  for (Offset i = first + group.rank(); i < end; i += group.size())
    visit(i);
}

// Calls visit(i, j) once for each element, with neighbouring threads on neighbouring rows.
template <Workers Group, class Visit>
__device__ void for_each_element(const Group &group, Int rows, Int cols, Visit visit) {
  if (rows <= 0)
    return;
  const Int down = min(rows, group.size()), across = group.size() / down;
  if (group.rank() >= down * across)
    return;
  for (Offset j = group.rank() / down; j < cols; j += across)
    for (Offset i = group.rank() % down; i < rows; i += down)
      visit(i, j);
}

// Calls visit(i, j) once for each element of a band, with neighbouring threads on neighbouring
// addresses.
template <Workers Group, class T, class Visit>
__device__ void for_each_element(const Group &group, const Band<T> &given, Visit visit) {
  if (given.empty())
    return;
  const bool flips = given.matrix.row_stride != 1;
  const Band<T> a = given.transposed_if(flips);
  const Int longest = Int(min<Offset>(a.rows(), Offset(a.below) + a.above + 1));
  const Int down = is_thread<Group> ? 1 : min(longest, group.size()), across = group.size() / down;
  if (group.rank() >= down * across)
    return;
  for (Offset j = group.rank() / down; j < a.cols(); j += across)
    for (Offset i = Offset(a.first_row(j)) + group.rank() % down; i < a.end_row(j); i += down)
      visit(flips ? j : i, flips ? i : j);
}

// A thread's place among those that split a sum. {0, 1} takes all of it.
struct WorkSplit {
  int own, count;

  constexpr int rank() const { return own; }
  constexpr int size() const { return count; }
};
static_assert(Workers<WorkSplit>);

// Each thread computes a partial result by walk(split), and all get the reduction of those. In a
// reference group each thread walks everything. Ends with a barrier.
template <ThreadGroup Group, class Walk, class Combine>
__device__ auto split_and_reduce(const Group &group, Walk walk, Combine combine) {
  auto total = walk(group.reference ? WorkSplit{0, 1} : WorkSplit{group.rank(), group.size()});
  if (!group.reference)
    total = group.reduce(total, combine);
  group.sync();
  return total;
}

// Runs total = add(total, i) over every step-th index, in whole rounds of `Ahead` terms whose loads
// are in flight at a time. It leaves i at the rest.
template <int Ahead, class Index, class Value, class Add>
__device__ Value walk_rounds(Index &i, Index end, Index step, Value total, Add add) {
#pragma nounroll
  for (; Ahead > 1 && i + (Ahead - 1) * step < end; i = next_index<Index>(i, Ahead * step))
#pragma unroll
    for (int next = 0; next < Ahead; ++next)
      total = add(total, i + next * step);
  return total;
}

// With the rest too, in few registers.
template <int Ahead, class Index, class Value, class Add>
__device__ Value walk_rolled(Index i, Index end, Index step, Value total, Add add) {
  total = walk_rounds<Ahead>(i, end, step, total, add);
#pragma nounroll
  for (; i < end; i += step)
    total = add(total, i);
  return total;
}

// The same over one thread's strided part of a range. With an Ahead of 1 it is a plain loop.
template <int Ahead, class Value, class Add>
__device__ Value walk_range(WorkSplit split, Offset first, Offset end, Value total, Add add) {
  const Offset step = split.size();
  Offset i = first + split.rank();
  if constexpr (Ahead > 1 && !is_own_kernel)
    return walk_rolled<Ahead>(i, end, step, total, add);
  if constexpr (Ahead > 1)
    total = walk_rounds<Ahead>(i, end, step, total, add);
  for (; i < end; i += step)
    total = add(total, i);
  return total;
}

// Calls use(i, load(i)) over one thread's strided part of a range, with `Ahead` loads in flight.
// Unlike walk_range it has no remainder loop, whose loads would each wait for the last: past the
// end, `use` gets a zero value. `load` must do no arithmetic on what it reads.
template <int Ahead, class Index, class Load, class Use>
MGPU_EARLY_INLINE __device__ void read_ahead(Index first, Index end, Index step, Load load,
                                             Use use) {
#pragma nounroll
  for (Index i = first; i < end; i = next_index<Index>(i, Ahead * step)) {
    decltype(load(i)) values[Ahead] = {};
#pragma unroll
    for (int next = 0; next < Ahead; ++next)
      if (i + next * step < end)
        values[next] = load(i + next * step);
#pragma unroll
    for (int next = 0; next < Ahead; ++next)
      use(i + next * step, values[next]);
  }
}

// Reduces a range with a whole group: `add` within each thread, and `combine` between threads. Ends
// with a barrier.
template <int Ahead = 1, ThreadGroup Group, class Value, class Add, class Combine>
__device__ Value fold(const Group &group, Offset first, Offset end, Value total, Add add,
                      Combine combine) {
  constexpr int ahead = is_thread<Group> ? 1 : Ahead;
  const auto walk = [&](WorkSplit split) {
    return walk_range<ahead>(split, first, end, total, add);
  };
  return split_and_reduce(group, walk, combine);
}

// Whether rows or columns of `length` elements are better given a wave each than a thread each. A
// wave coalesces a contiguous line, and keeps more threads busy when the lines are few.
template <ThreadGroup Group>
__device__ bool prefers_wave_per_line(const Group &group, Int lines, Int length, Offset stride) {
  return length >= 16 && (stride == 1 || lines <= group.size() / 8);
}

// Calls visit(part, j) for each line (row or column), where `part` is the wave or the single thread
// that has the line. Ends with a barrier.
template <ThreadGroup Group, class Visit>
__device__ void for_each_line(const Group &group, Int lines, bool by_waves, Visit visit) {
  if constexpr (is_thread<Group>) {
    for (Int j = 0; j < lines; ++j)
      visit(group, j);
  } else {
    by_waves = by_waves && !group.reference;
    const int width = by_waves ? target::wave_size() : 1, parts = divide_up(group.size(), width);
    const Wave part = by_waves ? group.wave() : Wave(0, 1);
    for (Offset j = group.rank() / width; j < lines; j += parts)
      visit(part, Int(j));
  }
  group.sync();
}

// Runs serial work on rank 0, and returns its info to all threads. Ends with a barrier.
template <ThreadGroup Group, class Work>
__device__ Int on_first_thread(const Group &group, Work work) {
  const Int info = group.reduce(group.rank() == 0 ? work() : 0, larger);
  group.sync();
  return info;
}

} // namespace mgpu
