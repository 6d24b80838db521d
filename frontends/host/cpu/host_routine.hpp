// What host calls know of one routine in one precision, whatever its arguments.
#pragma once

#include "backends/launch/vendor_libraries.hpp"
#include "frontends/call/arguments.hpp"
#include "frontends/host/settings.hpp"

namespace mgpu {

class Timings;

struct HostRoutine {
  RoutineNames names;
  Domain domain;
  const char *standard_names[form_count]; // in a CPU BLAS or LAPACK; null where there is none
  bool is_worth_copying = false;          // for MGPU_HOST_CALLS=copy
  bool is_extension = false;              // which a complete BLAS may lack

  // Made at the first call.
  struct Choice {
    const Settings *settings;
    Backend backend;
    void *functions[form_count]; // null if no library has it
    bool is_missing;             // from all libraries, though MGPU_HOST_BLAS names some
    bool is_exported;            // so that a library's C name may call mgpu's Fortran name back
    const void *of_other_width;  // the library's function, if its integers are not mgpu's
    HostCalls host_calls = HostCalls::automatic;
    // A call on host arrays with no more multiply-adds than this is not copied to a GPU.
    double most_uncopied = __builtin_inf();
    bool may_be_tuned_to_vendor = false; // since MGPU_BACKEND does not say

    void *function(Form form) const { return functions[int(form)]; }
  };
  Choice storage = {};
  const Choice *made = nullptr;
  Timings *timings = nullptr;

  const char *standard_name() const {
    const char *const in_fortran = standard_names[int(Form::fortran)];
    return in_fortran ? in_fortran : standard_names[int(Form::c)];
  }

  // Null after a failure.
  const Choice *choice(Failure &failure) {
    const Choice *known = __atomic_load_n(&made, __ATOMIC_ACQUIRE);
    return known ? known : choose(failure);
  }
  const Choice *choose(Failure &failure);
};

} // namespace mgpu
