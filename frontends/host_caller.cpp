#include "frontends/host_caller.hpp"

#include "backends/nvptx/stream.hpp"
#include "mgpu_types.h"

#include <stdlib.h>

namespace mgpu {
namespace {

using cuda::Memory;

mgpu_failure_handler failure_handler;

// Not abort, so that the program's buffered output is written.
[[noreturn]] void stop_program() { exit(EXIT_FAILURE); }

} // namespace

extern "C" MGPU_WEAK mgpu_failure_handler mgpu_set_failure_handler(mgpu_failure_handler handler) {
  return __atomic_exchange_n(&failure_handler, handler, __ATOMIC_ACQ_REL);
}

// False where the user's end is ordinary host memory, which the caller accesses itself.
bool HostCaller::copy_through_gpu(void *to, const void *from, size_t bytes, const void *users_end) {
  Failure failure; // of its own, so that an earlier one can still be written to info
  const cuda::Location location = driver_->locate(users_end, failure);
  if (location.memory == Memory::pageable)
    return false;
  cuda::Stream stream(*driver_, stream_, location, failure);
  stream.copy(to, from, bytes);
  stream.finish();
  if (failure)
    failure_.set("%s", failure.text());
  return true;
}

void HostCaller::write(Int *info, Int value) {
  const bool failed_before = bool(failure_);
  if (!driver_ || !copy_through_gpu(info, &value, sizeof(value), info))
    *info = value;
  if (failure_ && !failed_before) {
    spelling_.has_status = false; // nothing is left to report through
    fail(0, nullptr);
  }
}

void HostCaller::add_array(const char *name, const void *address) {
  const Array array{name, driver_->locate(address, failure_)};
  Array &first = first_in_[int(array.location.memory)];
  if (!first.name)
    first = array;
  else if (array.location.memory == Memory::device &&
           array.location.device != first.location.device)
    failure_.set("%s is on GPU %d but %s is on GPU %d", first.name, first.location.device, name,
                 array.location.device);
}

const HostCaller::Array *HostCaller::array_that_picks_gpu() const {
  if (first(Memory::pageable).name)
    return nullptr;
  if (first(Memory::device).name)
    return &first(Memory::device);
  if (first(Memory::managed).name)
    return &first(Memory::managed);
  return asynchronous_ && first(Memory::pinned).name ? &first(Memory::pinned) : nullptr;
}

// Before the CPU touches memory that queued work may still be writing.
void HostCaller::await_earlier_work() {
  const Array &shared =
      first(Memory::managed).name ? first(Memory::managed) : first(Memory::pinned);
  if (driver_ && (shared.name || (stream_ && first(Memory::pageable).name)))
    cuda::Stream(*driver_, stream_, shared.location, failure_).finish();
}

Int HostCaller::execute(Work work, Int *info) {
  const Array &on_host = first(Memory::pageable), &on_gpu = first(Memory::device);
  if (on_host.name && on_gpu.name)
    failure_.set("%s is in the memory of GPU %d but %s is in host memory, so no processor can "
                 "reach both",
                 on_gpu.name, on_gpu.location.device, on_host.name);

  if (const Array *array = array_that_picks_gpu()) {
    cuda::Stream stream(*driver_, stream_, array->location, failure_);
    auto *device_info = static_cast<Int *>(info ? stream.allocate(sizeof(Int)) : nullptr);
    if (!failure_)
      work.on_gpu(stream, work.operation, device_info);
    if (info)
      stream.copy(info, device_info, sizeof(Int));
    stream.release(device_info);
    if (!asynchronous_)
      stream.finish();
  } else {
    await_earlier_work();
    if (!failure_) {
      const Int result = work.on_cpu(work.operation);
      if (info)
        write(info, result);
      return 0;
    }
  }
  return failure_ ? fail(0, info) : 0;
}

Int HostCaller::fail(int bad_argument, Int *info) {
  Int status = MGPU_FAILURE;
  if (!failure_) {
    status = reject(Thread{}, spelling_, bad_argument, stop_program);
  } else if (const auto handler = __atomic_load_n(&failure_handler, __ATOMIC_ACQUIRE)) {
    handler(spelling_.name, failure_.text());
  } else {
    fprintf(stderr, "mgpu: %s: %s\n", spelling_.name, failure_.text());
    if (!spelling_.has_status)
      stop_program();
  }
  if (info)
    write(info, status);
  return status;
}

} // namespace mgpu
