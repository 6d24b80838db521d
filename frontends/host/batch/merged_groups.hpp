// Brings together the groups of a batch that share a model, so that they take its launches once.
#pragma once

#include "frontends/host/batch/groups.hpp"
#include "frontends/host/batch/host_array.hpp"
#include "frontends/host/callback.hpp"

namespace mgpu {

class Stream;

// Merging takes an upload of two words for each problem, and up to four launches.
template <class Call> bool repays_merging(const Groups<Call> &groups) {
  const Offset groups_saved = groups.count - groups.model_count;
  return groups_saved >= 16 && groups_saved * 256 >= groups.problems.count;
}

// A group for each model, by a counting sort of `size` problems from `start` on.
template <class Call> class MergedGroups {
public:
  MergedGroups(const Groups<Call> &groups, Offset start, Offset size)
      : count_(groups.model_count), each_(allocate_on_host<Group<Call>>(count_)),
        places_(allocate_on_host<uint32_t>(size)) {
    if (!*this)
      return;
    const auto merged = [&](const Group<Call> &group) -> Group<Call> & {
      return each_[group.model - groups.models];
    };
    for (Offset i = 0; i < count_; ++i)
      each_[i] = {groups.models + i, 0, 0};
    groups.for_each_within(start, size, [&](const Group<Call> &group, Offset, Offset count) {
      merged(group).count += count;
    });
    for (Offset i = 0, first = 0; i < count_; ++i) {
      each_[i].first = first;
      first += each_[i].count;
      each_[i].count = 0;
    }
    groups.for_each_within(start, size, [&](const Group<Call> &group, Offset first, Offset count) {
      Group<Call> &all = merged(group);
      for (Offset problem = first; problem < first + count; ++problem)
        places_[all.first + all.count++] = uint32_t(problem);
    });
  }

  // False if the host is out of memory.
  explicit operator bool() const { return each_ && places_; }
  const Group<Call> *begin() const { return each_.get(); }
  const Group<Call> *end() const { return each_.get() + count_; }
  // Where each of their problems came from, counted from `start`.
  const uint32_t *places() const { return places_.get(); }

private:
  Offset count_;
  HostArray<Group<Call>> each_;
  HostArray<uint32_t> places_;
};

// Where a group's problems are in the caller's lists: in turn from `start`, unless it was merged.
struct Places {
  Offset start;
  const uint32_t *merged = nullptr;

  Offset operator[](Offset problem) const { return start + (merged ? merged[problem] : problem); }
};

// Calls compute with lists and results whose entry i stands for entry places[i] of the given ones,
// which the GPU must reach.
void in_another_order(Stream &stream, const Problems &problems, const uint32_t *places,
                      Results results, Callback<void(const Problems &, void *results)> compute);

} // namespace mgpu
