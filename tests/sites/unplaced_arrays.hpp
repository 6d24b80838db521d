// A host call runs where the arrays of for_each_array lie. Any other may be on the wrong side, so
// some sites take those away.
#pragma once

#include "all_calls.hpp"

#include <set>
#include <string_view>

namespace mgpu::test {

template <class Call> Call without_unplaced_arrays(Call call) {
  std::set<std::string_view> placed;
  call.for_each_array([&](const char *name, const void * /*array*/) { placed.insert(name); });
  for_each_operand(call, [&](const char *name, auto *&array) {
    if (!placed.contains(name))
      array = nullptr;
  });
  return call;
}

} // namespace mgpu::test
