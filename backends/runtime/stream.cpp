#include "backends/runtime/stream.hpp"

#include "backends/runtime/system/clock.hpp"
#include "backends/runtime/system/exit.hpp"
#include "backends/runtime/tuning_table.hpp"

#include <stdlib.h>

namespace mgpu {
namespace {

// OpenMP tells the runtime to sleep in a wait, and waking takes longer than a small call.
constexpr int64_t nanoseconds_of_polling = 500'000;

// HIP before 6.2 takes no compressed code, and CUDA's own packing leaves a third more than zlib.
void *uncompressed(const void *image, Failure &failure) {
  Handle zlib = open_library("libz.so", {1}, nullptr, failure);
  if (!zlib)
    return nullptr;
  const auto uncompress =
      reinterpret_cast<int (*)(void *, size_t *, const void *, size_t)>(dlsym(zlib, "uncompress"));
  const auto *sizes = static_cast<const uint64_t *>(image); // see cmake/compress.py
  size_t bytes = sizes[0];
  void *code = calloc(bytes + 1, 1); // PTX must end with a zero
  if (code && uncompress(code, &bytes, sizes + 2, sizes[1]) == 0)
    return code;
  failure.set("unpacking the GPU code failed: the host is out of memory");
  free(code);
  return nullptr;
}

} // namespace

void *Stream::allocate(size_t bytes, Contents contents) {
  void *memory = nullptr;
  bool is_zero = false;
  if (workspace_.phase == Phase::no_plan) {
    memory = take(bytes);
  } else {
    memory = reinterpret_cast<void *>(workspace_.start + workspace_.used);
    is_zero = workspace_.is_scratch && workspace_.used == workspace_.most_used;
    workspace_.used += aligned(bytes);
    workspace_.most_used = max(workspace_.most_used, workspace_.used);
  }
  if (!failure_ && workspace_.phase != Phase::dry_run && !is_zero && contents == Contents::zeros)
    clear(memory, bytes);
  return memory;
}

void Stream::release(void *memory) {
  if (memory && workspace_.phase == Phase::no_plan)
    return_memory(memory);
  else if (memory)
    workspace_.used = uintptr_t(memory) - workspace_.start;
}

void Stream::take_planned_workspace() {
  void *kept = zeroed_scratch(workspace_.most_used);
  workspace_ = {.phase = Phase::launch,
                .start = uintptr_t(kept ? kept : take(workspace_.most_used)),
                .is_scratch = kept != nullptr};
}

void Stream::return_planned_workspace() {
  workspace_.phase = Phase::no_plan;
  if (!workspace_.is_scratch)
    release(reinterpret_cast<void *>(workspace_.start));
}

Int Stream::read(const Int *word) {
  Int value = 0;
  fetch(&value, word, sizeof(value));
  return value;
}

void Stream::finish() {
  if (!device_ || !may_wait_to("finish"))
    return;
  if (workspace_.most_used > cached_workspace_bytes) // CUDA's pools shrink only in such a wait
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
  gpu = own.image;
  tuning = &device.tuning;
  processors = own.processors;
  resident_blocks = own.resident_blocks;
}

void Stream::report_missing_image() {
  const GpuDescription &own = description();
  Text<128> built;
  for (int each = 0; each < gpu_count; ++each)
    if (is_built(Gpu(each)) && is_amd(Gpu(each)))
      built.add(" %s", gpu_names[each]);
  const char *cause = nullptr;
  if (own.vendor == Vendor::nvidia)
    cause = is_built(Gpu::nvptx) ? "host calls need sm_70 or later"
                                 : "this libmgpu.a was built with no NVIDIA target in MGPU_TARGETS";
  else
    cause = built ? "host calls need a target from MGPU_TARGETS, and this libmgpu.a has"
                  : "this libmgpu.a was built with no AMD target in MGPU_TARGETS";
  failure_.set("no image for GPU %d (%s): %s%s", own.number, own.architecture, cause,
               own.vendor == Vendor::amd ? built.text() : "");
}

Handle Stream::unpack_and_load(const void *image) {
  void *code = uncompressed(image, failure_);
  Handle loaded = code ? load_image(code) : nullptr;
  if (!loaded) // or else it may point into the code for ever
    free(code);
  return loaded;
}

void Stream::submit(KernelCode &code, BlockShape shape, Offset blocks, const void *kernel) {
  if (failure_)
    return;
  if (!description().has_image)
    return report_missing_image();
  if (description().vendor == Vendor::amd ? blocks * shape.threads > UINT32_MAX
                                          : blocks > INT32_MAX)
    return failure_.set("%s needs more blocks than one launch can have", code.name);
  Handle function = cached(code.loaded[device_->slot], [&] {
    Handle image = cached(code.routine.loaded[device_->slot],
                          [&] { return unpack_and_load(code.routine.images[int(gpu)]); });
    return image ? find_kernel(image, code.name, shape) : nullptr;
  });
  const void *arguments[] = {kernel, static_cast<const void *>(&skip_if)};
  if (function && workspace_.phase != Phase::dry_run)
    start(function, shape, blocks, arguments);
}

} // namespace mgpu
