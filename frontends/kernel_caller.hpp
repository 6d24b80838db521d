// Calls made inside a kernel or target region, and collective calls anywhere.
#pragma once

#include "frontends/arguments.hpp"
#include "frontends/link_warnings.hpp"
#include "frontends/report.hpp"
#include "kernels/groups.hpp"
#include "kernels/operation.hpp"

// A public name.
#define MGPU_ENTRY extern "C" MGPU_WEAK MGPU_LINK_INLINE
// Lets OpenMP keep the caller's local variables out of shared memory, and so in registers.
#define MGPU_NOT_KEPT __attribute__((noescape))

// 0, unless a selector archive has the definition for this target. See bitcode/selector.cpp.
extern "C" const int mgpu_use_reference;

namespace mgpu {

template <class Group, class Operation>
__device__ Int run_selected(const Group &group, const Operation &operation) {
  return mgpu_use_reference ? run_reference(group, operation) : run(group, operation);
}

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

template <class Warnings = NoWarnings> class KernelCaller {
public:
  constexpr explicit KernelCaller(Spelling spelling) : spelling_(spelling) {}

  template <class T> constexpr T read(const T *scalar) const { return *scalar; }
  constexpr void write(Int *info, Int value) const { *info = value; }

  // A standard name: the calling thread works alone, or with the team that it leads.
  template <class Call> __device__ Int call(const Call &call) const {
    if (const Int status = check(Thread{}, call)) [[unlikely]]
      return status;
    const auto operation = call.operation();
    target::keep_kernel_mode();
    // Size comes first: for a small fixed size, the team's branch goes whatever the kernel's mode.
    if (call.order() > largest_order_for_one_thread && target::leads_idle_team() &&
        !has_private_array(call)) {
      warn_if_too_large_for_a_team<Warnings>(call);
      return target::fork_team(
          [operation](int rank, int size) { return run_selected(Team(rank, size), operation); });
    }
    return run_selected(Thread{}, operation);
  }

  template <class Group, class Call> __device__ Int call_together(const Call &call) const {
    const Group group;
    if (const Int status = check(group, call)) [[unlikely]]
      return status;
    warn_if_too_large_for_a_team<Warnings>(call);
    group.sync(); // the callers may have written the inputs together
    return run_selected(group, call.operation());
  }

private:
  // Waking a team takes longer than such a problem does.
  static constexpr Int largest_order_for_one_thread = 8;

  template <class Group, class Call>
  MGPU_EARLY_INLINE __device__ Int check(const Group &group, const Call &call) const {
    const ArgumentWarning<Warnings> warning(call.checks());
    const int bad = call.checks().first_bad();
    if (bad == 0) [[likely]]
      return 0;
    warning.give();
    return reject(group, spelling_, bad, [] { __builtin_trap(); });
  }

  template <class Call> __device__ static bool has_private_array(const Call &call) {
    bool found = false;
    call.for_each_array(
        [&](const char *, const void *array) { found = found || target::is_private(array); });
    return found;
  }

  Spelling spelling_;
};

} // namespace mgpu
