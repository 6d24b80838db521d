#include "frontends/host/host_caller.hpp"

namespace mgpu {

void HostCaller::add(Placement &placement, const char *name, const void *array) const {
  placement.add(name, array);
  if (choice_->settings->verbose)
    point_out_mapping(spelling_.name, name, array);
}

void HostCaller::log(const LogText &sizes, double milliseconds) const {
  LogText place, backend;
  if (gpu_)
    place.add("GPU %d (%s)%s", gpu_->number, gpu_->architecture, is_copied_ ? " on copies" : "");
  if (forwarded_to_ && !gpu_)
    backend.add("%s", library_of(forwarded_to_));
  else if (vendor_library_)
    backend.add("vendor (%s)", vendor_library_);
  else if (choice_->backend == Backend::vendor)
    backend.add("native%s", gpu_ ? " in place of vendor" : "");
  else
    backend.add("%s", backend_names[int(choice_->backend)]);
  fprintf(stderr, "mgpu: %s%s: %s, %s, %s%.3f ms\n", spelling_.name, sizes.text(),
          gpu_ ? place.text() : "CPU", backend.text(),
          gpu_ && asynchronous_ && !is_copied_ ? "queued in " : "", milliseconds);
}

} // namespace mgpu
