#include "frontends/host/batch_caller.hpp"

#include "kernels/auxiliary/lacpy.hpp"

#include <stdlib.h>

namespace mgpu {

// After the queued work, which may still be writing it. In a capture no work runs, so a pinned or
// managed list is read as it stands.
void BatchCaller::read_list(uintptr_t *to, const uintptr_t *list, Offset count) {
  const size_t bytes = count * sizeof(uintptr_t);
  const auto copy = [&](Stream &stream) {
    if (stream.is_captured() && locate_scalar(list, failure_).memory != Memory::device)
      memcpy(to, list, bytes);
    else if (stream.may_wait_to("read a list in a GPU's memory"))
      stream.copy(to, list, bytes);
  };
  if (are_lists_pageable_ || !through_gpu(list, failure_, copy))
    memcpy(to, list, bytes);
}

void *BatchCaller::address_of(const BatchArray &array, Offset problem) {
  uintptr_t step = problem * array.stride;
  if (array.list)
    read_list(&step, array.list + problem, 1);
  return reinterpret_cast<void *>(array.start + step);
}

bool BatchCaller::has_list_on_gpu(const Problems &problems) {
  for (const BatchArray &array : problems.arrays)
    if (array.list && locate_scalar(array.list, failure_).memory == Memory::device)
      return true;
  return false;
}

// Fetching a list from a GPU takes longer than small problems do, so its arrays are taken to be on
// a GPU if the first is. A stream call does not even wait to read that one.
void BatchCaller::add_problems(Placement &placement, const char *name, const BatchArray &array,
                               Offset count, Offset first_problem) {
  if (!array.list || !runtimes_)
    return add(placement, name, address_of(array, 0));
  const Memory memory = locate_scalar(array.list, failure_).memory;
  are_lists_pageable_ = are_lists_pageable_ && memory == Memory::pageable;
  if (asynchronous_ && memory == Memory::device)
    return add(placement, name, array.list);
  if (memory == Memory::device)
    if (const void *first = address_of(array, 0);
        locate_scalar(first, failure_).memory == Memory::device)
      return add(placement, name, first);
  const auto add_all = [&](const uintptr_t *addresses) {
    placement.add_listed(name, addresses, count, first_problem);
    if (choice_->settings->verbose)
      point_out_mapping(spelling_.name, name, reinterpret_cast<void *>(addresses[0]));
  };
  if (memory == Memory::pageable)
    return failure_ ? void() : add_all(array.list);
  auto *copy = static_cast<uintptr_t *>(malloc(count * sizeof(uintptr_t)));
  if (!copy)
    return failure_.set("the host is out of memory");
  read_list(copy, array.list, count);
  if (!failure_)
    add_all(copy);
  free(copy);
}

void BatchCaller::for_each_on_cpu(Offset count, Int *infos, Callback<Int(Offset)> compute) {
  constexpr Offset most = 1024; // in one copy, should the infos be on a GPU
  for (Offset first = 0; first < count && !failure_; first += most) {
    Int results[most];
    size_t done = 0;
    for (Offset i = first; i < min(count, first + most) && !failure_; ++i)
      results[done++] = compute(i);
    const size_t bytes = done * sizeof(Int);
    if (infos && !failure_ && !store_through_gpu(infos + first, results, bytes, failure_))
      memcpy(infos + first, results, bytes);
  }
}

// Calls compute(part, infos) with infos, and if so asked lists, that the GPU reaches. Others go
// through workspace, a part at a time.
void BatchCaller::in_reach(Stream &stream, const Problems &problems, bool with_lists, Int *infos,
                           Callback<void(const Problems &, Int *)> compute) {
  bool is_far[Problems::most_arrays] = {};
  Offset far_lists = 0;
  for (int array = 0; array < Problems::most_arrays; ++array)
    if (const uintptr_t *list = problems.arrays[array].list;
        with_lists && list && !reaches(stream, list)) {
      is_far[array] = true;
      ++far_lists;
    }
  const bool are_infos_far = infos && !reaches(stream, infos);
  if (far_lists == 0 && !are_infos_far)
    return compute(problems, infos);
  if (are_infos_far && !stream.may_wait_to("write the infos to memory that its GPU does not reach"))
    return;

  const Offset most = min<Offset>(problems.count, 1 << 20);
  const Workspace<uintptr_t> lists(stream, far_lists * most);
  const Workspace<Int> near_infos(stream, are_infos_far ? most : 0);
  for (Offset first = 0; first < problems.count && !failure_; first += most) {
    Problems part = problems.slice(first, most);
    uintptr_t *next = lists.data();
    for (int array = 0; array < Problems::most_arrays; ++array)
      if (is_far[array]) {
        stream.upload(next, part.arrays[array].list, part.count * sizeof(uintptr_t));
        part.arrays[array].list = next;
        next += most;
      }
    compute(part, are_infos_far ? near_infos.data() : infos ? infos + first : nullptr);
    if (are_infos_far)
      copy_infos(stream, infos + first, near_infos.data(), part.count);
  }
}

// As floats, whose zero has the same bits.
void BatchCaller::copy_infos(Stream &stream, Int *to, const Int *workspace, Offset count) {
  if (locate_scalar(to, failure_).memory == Memory::device) // another GPU's
    stream.copy(to, workspace, count * sizeof(Int));
  else
    stream.fetch(to, workspace, count * sizeof(Int));
}

void BatchCaller::clear(Stream &stream, Int *infos, Offset count) {
  const Matrix<float> words{reinterpret_cast<float *>(infos), Int(count),
                            sizeof(Int) / sizeof(float), 1, count};
  if (infos)
    enqueue(stream, Laset<float>{whole(words), 0, 0});
}

} // namespace mgpu
