#include "backends/runtime/stream/stream.hpp"

#include "backends/runtime/stream/code_object.hpp"
#include "backends/runtime/system/clock.hpp"
#include "backends/runtime/system/exit.hpp"

#include <stdlib.h>

namespace mgpu {
namespace {

// OpenMP tells the runtime to sleep in a wait, and waking takes longer than a small call.
constexpr int64_t nanoseconds_of_polling = 500'000;

} // namespace

void *Stream::allocate(size_t bytes, Contents contents) {
  const bool is_zero = workspace_.next_is_zero();
  void *memory = workspace_.is_planned() ? workspace_.push(bytes) : take(bytes);
  if (!failure_ && !workspace_.is_dry_run() && !is_zero && contents == Contents::zeros)
    clear(memory, bytes);
  return memory;
}

void Stream::release(void *memory) {
  if (memory && workspace_.is_planned())
    workspace_.pop(memory);
  else if (memory)
    return_memory(memory);
}

void Stream::take_planned_workspace() {
  void *kept = zeroed_scratch(workspace_.peak());
  workspace_.start_launches(kept ? kept : take(workspace_.peak()), kept != nullptr);
}

void Stream::return_planned_workspace() {
  void *block = workspace_.end_plan();
  if (!workspace_.is_scratch())
    release(block);
}

Int Stream::read(const Int *word) {
  Int value = 0;
  fetch(&value, word, sizeof(value));
  return value;
}

void Stream::finish() {
  if (!device_ || !may_wait_to("finish"))
    return;
  if (workspace_.peak() > cached_workspace_bytes) // CUDA's pools shrink only in such a wait
    return synchronize();
  for (const int64_t end = nanoseconds_now() + nanoseconds_of_polling; is_busy();)
    if (nanoseconds_now() >= end)
      return synchronize();
}

void Stream::upload(void *to, const void *from, size_t bytes) {
  if (!capture_)
    return copy(to, from, bytes);
  if (failure_)
    return;
  if (void *snapshot = malloc(bytes))
    capture_upload(to, memcpy(snapshot, from, bytes), bytes);
  else
    failure_.set("the host is out of memory");
}

bool Stream::may_wait_to(const char *purpose) {
  if (capture_)
    failure_.set("the stream is being captured, so the call cannot wait for it to %s", purpose);
  return !capture_;
}

bool Stream::enrol(Device &device) {
  static int taken; // under the lock of `cached`
  if (taken == max_devices) {
    failure_.set("mgpu can use %d GPUs at most", max_devices);
    return false;
  }
  device.slot = taken++;
  atexit(note_exit); // which runs before the handlers of a runtime that has started
  device.cores = matrix_cores_of(device.description.architecture);
  device.tuning = tuning_for(device.description);
  return true;
}

void Stream::attach(Device &device, Location memory) {
  const GpuDescription &own = device.description;
  if (memory.memory == Memory::device && memory.device != current_device &&
      memory.device != own.number)
    failure_.set("the stream belongs to GPU %d, but the data is on GPU %d", own.number,
                 memory.device);
  device_ = &device;
  gpu = own.target ? own.target->family : Gpu::nvptx;
  cores = device.cores;
  tuning = &device.tuning.knobs;
  processors = own.processors;
  resident_blocks = own.resident_blocks;
}

Handle Stream::unpack_and_load(const RoutineCode &routine) {
  void *code = unpack_code_object(routine, *description().target, failure_);
  Handle loaded = code ? load_image(code) : nullptr;
  if (!loaded) // or else it may point into the code for ever
    free(code);
  return loaded;
}

void Stream::submit(KernelCode &code, BlockShape shape, Offset blocks, const void *kernel) {
  if (failure_)
    return;
  if (!description().target)
    return report_missing_image(description(), failure_);
  if (description().vendor == Vendor::amd ? blocks * shape.threads > UINT32_MAX
                                          : blocks > INT32_MAX)
    return failure_.set("%s needs more blocks than one launch can have", code.name);
  Handle function = cached(code.loaded[device_->slot], [&] {
    Handle image =
        cached(code.routine.loaded[device_->slot], [&] { return unpack_and_load(code.routine); });
    return image ? find_kernel(image, code.name, shape) : nullptr;
  });
  const void *arguments[] = {kernel, static_cast<const void *>(&skip_if)};
  if (function && !workspace_.is_dry_run())
    start(function, shape, blocks, arguments);
}

} // namespace mgpu
