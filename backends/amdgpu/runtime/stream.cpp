#include "backends/amdgpu/runtime/stream.hpp"

#include <stdlib.h>

extern "C" MGPU_WEAK __attribute__((visibility("default"))) int omp_get_default_device();

namespace mgpu::hip {

static constinit WorkspaceCache workspace_caches[max_devices];

Stream::Stream(const hsa::Runtime &hsa, Handle stream, Location memory, Failure &failure)
    : mgpu::Stream(stream, failure), hsa_(hsa),
      hip_(failure ? nullptr : Runtime::open(hsa, failure)) {
  int current = 0;
  if (!hip_ ||
      !check(hip_->exchange_capture_mode(&mode_to_restore_), "relaxing the capture mode") ||
      !check(hip_->get_device(&current), "selecting the GPU"))
    return;
  const hsa::GpuAgent &agent = hsa.gpus[choose_gpu(memory, current)];
  const int number = agent.description.number, ordinal = hip_->ordinal_of(agent);
  if (ordinal < 0)
    failure.set("HIP does not see GPU %d (%s); unset HIP_VISIBLE_DEVICES, and choose GPUs with "
                "ROCR_VISIBLE_DEVICES",
                number, agent.pci_address);
  if (failure || (ordinal != current && !check(hip_->set_device(ordinal), "selecting the GPU")))
    return;
  ordinal_to_restore_ = ordinal != current ? current : -1;

  static Device devices[max_devices], *opened[max_devices];
  Device *device = cached(opened[number], [&] {
    devices[number].description = agent.description;
    if (!hip_->launch_resident)
      devices[number].description.resident_blocks = 1;
    return enrol(devices[number]) ? &devices[number] : nullptr;
  });
  if (device)
    attach(*device, memory);
  if (uintptr_t(stream) >= per_thread_stream) // the legacy stream cannot be captured
    capture_ = Capture::of(*hip_, stream, failure);
  // Up to ROCm 6.2 at least, HIP would run a cooperative launch at once, and leave it out of the
  // graph.
  if (capture_)
    resident_blocks = 1;
}

Stream::~Stream() {
  if (ordinal_to_restore_ >= 0)
    hip_->set_device(ordinal_to_restore_);
  if (mode_to_restore_ != relaxed_capture_mode)
    hip_->exchange_capture_mode(&mode_to_restore_);
}

int Stream::choose_gpu(Location memory, int current_ordinal) {
  if (!is_default())
    return hip_->gpu_with_ordinal(hsa_, hip_->stream_device(stream_), failure_);
  if (memory.device != current_device)
    return memory.device;
  // An OpenMP program selects its GPU there, and leaves HIP at its first.
  const int openmps = current_ordinal == 0 && omp_get_default_device ? omp_get_default_device() : 0;
  if (openmps > 0 && openmps < hsa_.gpu_total)
    return openmps;
  return hip_->gpu_with_ordinal(hsa_, current_ordinal, failure_);
}

bool Stream::check(Result result, const char *action) {
  return hip_->succeeded(result, action, failure_);
}

Handle Stream::load_image(const void *image) {
  Handle module = nullptr;
  return check(hip_->load_module(&module, image), "loading the GPU code") ? module : nullptr;
}

Handle Stream::find_kernel(Handle image, const char *name, BlockShape /*shape*/) {
  Handle kernel = nullptr;
  return check(hip_->get_function(&kernel, image, name), name) ? kernel : nullptr;
}

// The kernels' shared memory is static.
void Stream::start(Handle kernel, BlockShape shape, Offset blocks, const void **arguments) {
  check(
      shape.all_resident && blocks > 1
          ? hip_->launch_resident(kernel, blocks, 1, 1, shape.threads, 1, 1, 0, stream_, arguments)
          : hip_->launch(kernel, blocks, 1, 1, shape.threads, 1, 1, 0, stream_, arguments, nullptr),
      "launching a kernel");
}

void *Stream::take_memory(size_t bytes) {
  return workspace_caches[description().number].take({*hip_, stream_, capture_, failure_}, bytes);
}

void Stream::return_memory(void *memory) {
  workspace_caches[description().number].put_back({*hip_, stream_, capture_, failure_}, memory);
}

void Stream::capture_upload(void *to, void *snapshot, size_t bytes) {
  hip_->give_to_graph(capture_, snapshot, free, failure_);
  if (!failure_)
    check(hip_->copy(to, snapshot, bytes, copy_by_address, stream_), "copying to the GPU");
}

void Stream::clear(void *memory, size_t bytes) {
  check(hip_->fill(memory, 0, bytes, stream_), "clearing workspace");
}

void *Stream::allocate_lasting(size_t bytes) {
  if (void *memory = nullptr; hip_->allocate(&memory, bytes) == success)
    return memory;
  hip_->take_last_error();
  return nullptr;
}

void Stream::free_lasting(void *memory) { check(hip_->free(memory), "releasing memory"); }

void *Stream::allocate_pinned(size_t bytes) {
  if (void *memory = nullptr;
      hip_->allocate_pinned(&memory, bytes, portable_and_coherent) == success)
    return memory;
  hip_->take_last_error();
  return nullptr;
}

Handle Stream::create_stream() {
  Handle created = nullptr;
  check(hip_->create_stream(&created, non_blocking_stream), "creating a stream");
  return created;
}

void Stream::start_copy(void *to, const void *from, size_t bytes) {
  if (!failure_)
    check(hip_->copy(to, from, bytes, copy_by_address, stream_), "copying");
}

// OpenMP's memory stays out of HIP's copies, as out of its pointer queries.
void Stream::copy(void *to, const void *from, size_t bytes) {
  if (!may_wait_to("copy a scalar"))
    return;
  const auto is_hsas = [&](const void *address) {
    return hsa_.look_up(address, failure_).type == hsa::allocated;
  };
  const bool by_hsa = is_hsas(to) || is_hsas(from);
  if (!failure_ && !by_hsa)
    check(hip_->copy(to, from, bytes, copy_by_address, stream_), "copying a scalar");
  finish();
  if (const hsa::Result result = !failure_ && by_hsa ? hsa_.copy(to, from, bytes) : hsa::success)
    failure_.set("copying a scalar failed (HSA error %#x)", result);
}

bool Stream::is_busy() {
  const Result result = hip_->query(stream_);
  if (result != not_ready)
    check(result, "running on the GPU");
  return result == not_ready;
}

void Stream::synchronize() { check(hip_->synchronize(stream_), "running on the GPU"); }

VendorLibraries &Stream::vendor_libraries() {
  libraries_.bind(*hip_, description().number, stream_, failure_);
  return libraries_;
}

} // namespace mgpu::hip
