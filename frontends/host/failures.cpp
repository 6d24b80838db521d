// The part of HostCall that reports.
#include "backends/runtime/system/exit.hpp"
#include "frontends/errors/reject.hpp"
#include "frontends/host/host_call.hpp"
#include "kernels/groups/groups.hpp"

#include <stdlib.h>

namespace mgpu {

namespace {

mgpu_failure_handler failure_handler;

// Not abort, so that the program's buffered output is written.
[[noreturn]] void stop_program() { exit(EXIT_FAILURE); }

} // namespace

extern "C" MGPU_WEAK mgpu_failure_handler mgpu_set_failure_handler(mgpu_failure_handler handler) {
  return __atomic_exchange_n(&failure_handler, handler, __ATOMIC_ACQ_REL);
}

Int HostCall::fail(int bad_argument, Int *info) {
  Int status = MGPU_FAILURE;
  if (!failure_) {
    status = reject(Thread{}, spelling_, bad_argument, stop_program);
  } else if (const auto handler = __atomic_load_n(&failure_handler, __ATOMIC_ACQUIRE)) {
    handler(spelling_.name, failure_.text());
  } else {
    fprintf(stderr, "mgpu: %s: %s\n", spelling_.name, failure_.text());
    if (!spelling_.has_status && !is_exiting())
      stop_program();
  }
  if (info)
    write(info, status);
  return status;
}

} // namespace mgpu
