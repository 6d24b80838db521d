#include "frontends/host/cpu/cpu_caller.hpp"
#include "frontends/host/call_log.hpp"

namespace mgpu {

bool CpuCaller::may_use_built_in(const HostRoutine &routine, double multiply_adds) {
  if (choice_->of_other_width)
    failure_.set("%.200s takes integers of %d bytes, and this mgpu passes %d; use a CPU library of "
                 "mgpu's width, or link %s",
                 library_of(choice_->of_other_width), sizeof(Int) == 4 ? 8 : 4, int(sizeof(Int)),
                 sizeof(Int) == 4 ? "mgpu_ilp64" : "mgpu in place of mgpu_ilp64");
  else if (choice_->is_missing)
    failure_.set("neither MGPU_HOST_BLAS (%.200s) nor the program's libraries have %s; add the "
                 "one that does, after a comma",
                 choice_->settings->host_blas, routine.standard_name());
  else if (choice_->backend != Backend::reference && choice_->settings->forwards)
    note_built_in_cpu_call(spelling_.name, multiply_adds, routine.standard_name() != nullptr);
  return !failure_;
}

} // namespace mgpu
