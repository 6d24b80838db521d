#include "frontends/host/batch/batch_caller.hpp"

#include "kernels/auxiliary/lacpy.hpp"

namespace mgpu {

// Null if the host can read them where they are.
HostArray<char> BatchCaller::copy_if_on_gpu(const void *values, Offset bytes) {
  if (!runtimes_ || bytes <= 0 || failure_ ||
      locate_scalar(values, failure_).memory == Memory::pageable)
    return {};
  HostArray<char> copy = allocate_on_host<char>(bytes);
  if (!copy)
    failure_.set("the host is out of memory");
  else if (!read_through_gpu(copy.get(), values, bytes))
    return {};
  return copy;
}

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
void BatchCaller::add_problems(Placement &placement, BatchArray array, const Run &run) {
  const char *const name = run.name;
  const Offset count = run.end - run.first;
  if (!name || failure_)
    return;
  array.list += array.list ? run.first : 0;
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
  const auto add_each = [&](const uintptr_t *addresses) {
    placement.add_listed(name, addresses, count, run.first);
    if (choice_->settings->verbose)
      point_out_mapping(spelling_.name, name, reinterpret_cast<void *>(addresses[0]));
  };
  if (memory == Memory::pageable)
    return failure_ ? void() : add_each(array.list);
  const HostArray<uintptr_t> copy = allocate_on_host<uintptr_t>(count);
  if (!copy)
    return failure_.set("the host is out of memory");
  read_list(copy.get(), array.list, count);
  if (!failure_)
    add_each(copy.get());
}

void BatchCaller::for_each_on_cpu(Offset count, Results results,
                                  Callback<void(Offset, void *)> compute) {
  constexpr Offset most = 512; // in one copy, should the results be on a GPU
  Complex<double> largest[most];
  const Results own{largest, results.bytes_each};
  for (Offset first = 0; first < count && !failure_; first += most) {
    const Offset size = min(most, count - first);
    for (Offset i = 0; i < size && !failure_; ++i)
      compute(first + i, own.at(i));
    const size_t bytes = size * results.bytes_each;
    if (results.data && !failure_ &&
        !store_through_gpu(results.at(first), own.data, bytes, failure_))
      memcpy(results.at(first), own.data, bytes);
  }
}

// Calls compute for each part of the problems, with results, and if so asked lists, that the GPU
// reaches. Others go through workspace.
void BatchCaller::in_reach(Stream &stream, const Problems &problems, bool with_lists,
                           Results results,
                           Callback<void(Offset, const Problems &, void *)> compute) {
  bool is_far[Problems::most_arrays] = {};
  Offset far_lists = 0;
  for (int array = 0; array < Problems::most_arrays; ++array)
    if (const uintptr_t *list = problems.arrays[array].list;
        with_lists && list && !reaches(stream, list)) {
      is_far[array] = true;
      ++far_lists;
    }
  const bool are_results_far = results.data && !reaches(stream, results.data);
  if (are_results_far &&
      !stream.may_wait_to("write the infos or results to memory that its GPU does not reach"))
    return;

  // A MixedMember counts the problems of a part in 32 bits.
  const Offset most =
      min<Offset>(problems.count, far_lists > 0 || are_results_far ? 1 << 20 : INT32_MAX);
  const Workspace<uintptr_t> lists(stream, far_lists * most, Contents::any);
  const Workspace<char> near_results(stream, are_results_far ? most * results.bytes_each : 0,
                                     Contents::any);
  for (Offset first = 0; first < problems.count && !failure_; first += most) {
    Problems part = problems.slice(first, most);
    uintptr_t *next = lists.data();
    for (int array = 0; array < Problems::most_arrays; ++array)
      if (is_far[array]) {
        stream.upload(next, part.arrays[array].list, part.count * sizeof(uintptr_t));
        part.arrays[array].list = next;
        next += most;
      }
    compute(first, part, are_results_far ? near_results.data() : results.at(first));
    if (are_results_far)
      copy_results(stream, results.at(first), near_results.data(), part.count * results.bytes_each);
  }
}

void BatchCaller::copy_results(Stream &stream, void *to, const void *workspace, size_t bytes) {
  if (locate_scalar(to, failure_).memory == Memory::device) // another GPU's
    stream.copy(to, workspace, bytes);
  else
    stream.fetch(to, workspace, bytes);
}

// As floats, whose zero has the same bits.
void BatchCaller::clear(Stream &stream, Int *infos, Offset count) {
  const Matrix<float> words{reinterpret_cast<float *>(infos), Int(count),
                            sizeof(Int) / sizeof(float), 1, count};
  if (infos)
    stream.carry_out([&] { enqueue(stream, Laset<float>{whole(words), 0, 0}); });
}

} // namespace mgpu
