#include "frontends/host/gpu/placement.hpp"

namespace mgpu {

using enum Memory;

const Placement::Array *Placement::first_of(std::initializer_list<Memory> kinds) const {
  for (const Memory kind : kinds)
    if (first_in_[int(kind)].name)
      return &first_in_[int(kind)];
  return nullptr;
}

void Placement::add(const char *name, const void *address) {
  add({name, runtimes_.locate(address, failure_)});
}

void Placement::add_listed(const char *name, const uintptr_t *addresses, Offset count,
                           Offset problem) {
  AddressRange range;
  for (Offset i = 0; i < count; ++i) {
    const uintptr_t address = addresses[i];
    if (range.contains(address) || recall(address, range))
      continue;
    const Location at = runtimes_.locate(reinterpret_cast<void *>(address), failure_);
    add({name, at, problem + i});
    if (failure_)
      return;
    range = runtimes_.range_around(reinterpret_cast<void *>(address), at, failure_);
    known_[next_range_] = range;
    next_range_ = (next_range_ + 1) % most_ranges;
  }
}

bool Placement::recall(uintptr_t address, AddressRange &range) const {
  for (const AddressRange &known : known_)
    if (known.contains(address)) {
      range = known;
      return true;
    }
  return false;
}

void Placement::add(const Array &array) {
  const Location &at = array.location;
  const Array *owned = first_of({device, managed, pinned});
  if (owned && at.memory >= pinned && at.vendor != owned->location.vendor)
    failure_.set("%s and %s are in the memories of different vendors' GPUs%s", owned->name,
                 array.name, entries(*owned, array).text());

  Array &first = first_in_[int(at.memory)];
  if (!first.name || first.location.device == current_device)
    first = array;
  else if (at.memory == device && at.device != current_device && at.device != first.location.device)
    failure_.set("%s is on GPU %d but %s is on GPU %d%s", first.name, first.location.device,
                 array.name, at.device, entries(first, array).text());
}

Text<128> Placement::entries(const Array &one, const Array &other) {
  Text<128> text;
  if (one.problem >= 0 && other.problem >= 0)
    text.add(" (%s[%ld] and %s[%ld], counted from 0)", one.name, long(one.problem), other.name,
             long(other.problem));
  return text;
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
                   "reach both%s",
                   best->name, max(at.device, 0), on_host->name, entries(*best, *on_host).text());
    return nullptr;
  }
  if (wish == HostCalls::copy || wish == HostCalls::copy_all)
    wish = HostCalls::automatic;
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
    runtimes_.on_stream(stream, at, failure_, [](Stream &own) {
      if (own.may_wait_to("compute on the CPU, where its arrays send it"))
        own.finish();
    });
}

} // namespace mgpu
