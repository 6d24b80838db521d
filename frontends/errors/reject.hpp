// The response to a bad argument, at every call site: report it, and then return or stop.
#pragma once

#include "frontends/call/arguments.hpp"
#include "frontends/errors/report.hpp"

namespace mgpu {

// Returns the status for the bad argument at `position` of the C spelling, unless it must stop.
template <class Group, class Stop>
__device__ Int reject(const Group &group, Spelling spelling, int position, Stop stop) {
  position -= spelling.missing_arguments;
  if (group.rank() == 0 && !report_bad_argument(spelling.name, spelling.name_length, position) &&
      !spelling.has_status)
    stop();
  group.sync();
  return -position;
}

} // namespace mgpu
