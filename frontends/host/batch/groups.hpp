// The groups of a batch, and where its infos or results go.
#pragma once

#include "frontends/call/batch_call.hpp"

namespace mgpu {

// Problems that differ only in their arrays. Those of `model` are ArrayTags.
template <class Call> struct Group {
  const Call *model;
  Offset first, count;
};

template <class Call> struct Groups {
  const Call *models; // which groups may share
  Offset model_count;
  const Group<Call> *each;
  Offset count;
  Problems problems; // of all groups in turn. An array that no group touches is null.

  const Group<Call> *begin() const { return each; }
  const Group<Call> *end() const { return each + count; }

  // Stops counting once it has reached `enough`.
  double multiply_adds_up_to(double enough) const {
    double sum = 0;
    for (Offset i = 0; i < count && sum < enough; ++i)
      sum += double(each[i].count) * each[i].model->multiply_adds();
    return sum;
  }

  // Calls visit(group, first, count) for each one's share of `size` problems, counted from `start`.
  void for_each_within(Offset start, Offset size, auto visit) const {
    for (const Group<Call> &group : *this) {
      const Offset first = max<Offset>(group.first - start, 0);
      if (const Offset last = min(group.first + group.count - start, size); first < last)
        visit(group, first, last - first);
    }
  }
};

// The last call that was seen of each order. Where the problems come unsorted, with a group each,
// most groups can take its model and need no checks.
template <class Call> class RecentModels {
public:
  const Call *find(const Call &call) const {
    const int at = place_of(call);
    return models_[at] && calls_[at] == call ? models_[at] : nullptr;
  }
  void add(const Call &call, const Call *model) {
    calls_[place_of(call)] = call;
    models_[place_of(call)] = model;
  }

private:
  static constexpr int size = 128;
  static int place_of(const Call &call) { return int(Unsigned(call.order()) % size); }

  Call calls_[size];
  const Call *models_[size] = {};
};

// An info or a result for each problem, or null.
struct Results {
  void *data;
  size_t bytes_each;

  void *at(Offset problem) const {
    return data ? static_cast<char *>(data) + problem * bytes_each : nullptr;
  }
};

} // namespace mgpu
