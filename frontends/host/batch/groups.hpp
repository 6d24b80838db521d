// The groups of a batch, and where its infos or results go.
#pragma once

#include "frontends/call/batch_call.hpp"

namespace mgpu {

// Problems that differ only in their arrays. Those of `model` are ArrayTags.
template <class Call> struct Group {
  Call model;
  Offset first, count;
};

template <class Call> struct Groups {
  const Group<Call> *each;
  Offset count;
  Problems problems; // of all groups in turn. An array that no group touches is null.

  const Group<Call> *begin() const { return each; }
  const Group<Call> *end() const { return each + count; }

  // Calls visit(group, first, count) for each one's share of `size` problems, counted from `start`.
  void for_each_within(Offset start, Offset size, auto visit) const {
    for (const Group<Call> &group : *this) {
      const Offset first = max<Offset>(group.first - start, 0);
      if (const Offset last = min(group.first + group.count - start, size); first < last)
        visit(group, first, last - first);
    }
  }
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
