#include "frontends/placement.hpp"

namespace mgpu {

using enum Memory;

const Placement::Array *Placement::first_of(std::initializer_list<Memory> kinds) const {
  for (const Memory kind : kinds)
    if (first_in_[int(kind)].name)
      return &first_in_[int(kind)];
  return nullptr;
}

void Placement::add(const char *name, const void *address) {
  const Location at = runtimes_.locate(address, failure_);
  const Array *owned = first_of({device, managed, pinned});
  if (owned && at.memory >= pinned && at.vendor != owned->location.vendor)
    failure_.set("%s and %s are in the memories of different vendors' GPUs", owned->name, name);

  Array &first = first_in_[int(at.memory)];
  if (!first.name || first.location.device == current_device)
    first = {name, at};
  else if (at.memory == device && at.device != current_device && at.device != first.location.device)
    failure_.set("%s is on GPU %d but %s is on GPU %d", first.name, first.location.device, name,
                 at.device);
}

const Location *Placement::choose(HostCalls wish, double work, bool asynchronous) {
  const Array *best = first_of({device, managed, pinned, registered, pageable});
  if (!best)
    return nullptr;
  const Location &at = best->location;
  const HostAccess access = at.vendor == Vendor::amd ? runtimes_.host_access() : HostAccess::none;
  const Array *on_host = first_of({pageable, registered});
  if (on_host && access == HostAccess::none) {
    if (at.memory == device)
      failure_.set("%s is in the memory of GPU %d but %s is in host memory, so no processor can "
                   "reach both",
                   best->name, max(at.device, 0), on_host->name);
    return nullptr;
  }
  bool on_gpu = wish == HostCalls::gpu;
  if (wish == HostCalls::automatic && access == HostAccess::same_memory)
    on_gpu = asynchronous || work >= least_work_for_gpu;
  else if (wish == HostCalls::automatic)
    on_gpu = !on_host && (at.memory == managed || asynchronous);
  return on_gpu || at.memory == device ? &at : nullptr;
}

void Placement::await_earlier_work(Handle stream) {
  const Array *array = first_of({managed, pinned, registered});
  if (!array && (stream || runtimes_.host_access() != HostAccess::none))
    array = first_of({pageable});
  if (!array)
    return;
  // A stream's handle does not tell its vendor.
  Location at = array->location;
  if (at.memory == pageable && !runtimes_.has_streams(at.vendor))
    at = {};
  if (runtimes_.has_streams(at.vendor) && (stream || at.vendor == array->location.vendor))
    runtimes_.on_stream(stream, at, failure_, [](Stream &own) { own.finish(); });
}

} // namespace mgpu
