#include "backends/nvptx/runtime/stream.hpp"

#include <stdlib.h>

namespace mgpu::cuda {

Stream::Stream(const Driver &driver, Handle stream, Location memory, Failure &failure)
    : mgpu::Stream(stream, failure), driver_(driver), libraries_(driver, *this, stream, failure) {
  if (driver.missing_symbol)
    failure.set("the CUDA driver has no %s; mgpu needs the driver of CUDA 12 or later",
                driver.missing_symbol);
  if (failure)
    return;
  check(driver.exchange_capture_mode(&mode_to_restore_), "relaxing the capture mode");
  Handle context = memory.context;
  if (!is_default()) {
    check(driver.stream_context(stream, &context), "finding the stream's GPU");
  } else if (!context && open_device(memory.device)) {
    static Handle primary_contexts[max_devices];
    context = cached(primary_contexts[memory.device], [&] {
      Handle primary = nullptr;
      check(driver.retain_primary_context(&primary, memory.device), "opening the GPU");
      return primary;
    });
  }
  context_pushed_ = !failure && check(driver.push_context(context), "selecting the GPU");
  int ordinal = 0;
  if (!context_pushed_ || !check(driver.context_device(&ordinal), "selecting the GPU"))
    return;
  capture_ = Capture::of(driver, stream, failure);
  if (Device *device = failure ? nullptr : open_device(ordinal))
    attach(*device, memory);
}

Stream::~Stream() {
  Handle popped = nullptr;
  if (context_pushed_)
    driver_.pop_context(&popped);
  if (mode_to_restore_ != relaxed_capture_mode)
    driver_.exchange_capture_mode(&mode_to_restore_);
}

bool Stream::check(Result result, const char *action) {
  return driver_.succeeded(result, action, failure_);
}

Stream::Device *Stream::open_device(int ordinal) {
  static Device devices[max_devices], *opened[max_devices];
  if (ordinal < 0 || ordinal >= max_devices) {
    failure_.set("GPU %d is beyond the %d that mgpu can use", ordinal, max_devices);
    return nullptr;
  }
  return cached(opened[ordinal], [&] {
    Device &device = devices[ordinal];
    device.description = driver_.describe(ordinal, failure_);
    return !failure_ && enrol(device) ? &device : nullptr;
  });
}

Handle Stream::load_image(const void *image) {
  Handle library = nullptr;
  check(driver_.load_library(&library, image, nullptr, nullptr, 0, nullptr, nullptr, 0),
        "loading the GPU code");
  return library;
}

Handle Stream::find_kernel(Handle image, const char *name, BlockShape shape) {
  Handle kernel = nullptr, on_this_gpu = nullptr;
  const bool ready =
      check(driver_.get_kernel(&kernel, image, name), name) &&
      // The driver would put this off until the launch.
      check(driver_.load_kernel(&on_this_gpu, kernel), "loading the GPU code") &&
      check(driver_.set_kernel_attribute(max_dynamic_shared_bytes, shape.shared_bytes, kernel,
                                         description().number),
            "reserving shared memory");
  return ready ? kernel : nullptr;
}

void Stream::start(Handle kernel, BlockShape shape, Offset blocks, const void **arguments) {
  LaunchAttribute attributes[3] = {};
  unsigned count = 0;
  // Hopper's kernels wait for the one before by themselves. Before 12.3, graphs cannot say so.
  if ((gpu == Gpu::sm_90 || shape.cluster > 0) && !capture_)
    attributes[count++] = {programmatic_serialization, {1}};
  if (shape.all_resident && blocks > 1)
    attributes[count++] = {cooperative, {1}};
  if (shape.cluster > 1)
    attributes[count++] = {cluster_dimension, {unsigned(shape.cluster), 1, 1}};
  const LaunchConfiguration launch = {{unsigned(blocks), 1, 1},
                                      {unsigned(shape.threads), 1, 1},
                                      unsigned(shape.shared_bytes),
                                      stream_,
                                      attributes,
                                      count};
  check(driver_.launch(&launch, kernel, arguments, nullptr), "launching a kernel");
}

// The types 0, 1 and 2 are the unsigned integers of 1, 2 and 4 bytes.
TensorMap Stream::map_tensor(const TensorLayout &layout) {
  const unsigned box[] = {128U / layout.element_bytes, unsigned(layout.box_lines), 1},
                 steps[] = {1, 1, 1};
  TensorMap map = {};
  if (!failure_ && !is_dry_run())
    check(driver_.map_tensor(&map, layout.element_bytes / 2, 3, layout.data, layout.sizes,
                             layout.strides, box, steps, 0, swizzle_128_bytes,
                             l2_lines_of_128_bytes, 0),
          "describing a matrix to the copy engine");
  return map;
}

void *Stream::take_memory(size_t bytes) {
  constexpr const char *action = "allocating workspace";
  static Handle pools[max_devices];
  Handle pool = cached(pools[description().number], [&] {
    const PoolProperties properties{.device = description().number};
    uint64_t threshold = cached_workspace_bytes;
    Handle created = nullptr;
    if (check(driver_.create_pool(&created, &properties), action))
      check(driver_.set_pool_attribute(created, pool_release_threshold, &threshold), action);
    return created;
  });
  void *memory = nullptr;
  return !failure_ && check(driver_.allocate(&memory, bytes, pool, stream_), action) ? memory
                                                                                     : nullptr;
}

void Stream::return_memory(void *memory) {
  check(driver_.free(memory, stream_), "releasing workspace");
}

void Stream::clear(void *memory, size_t bytes) {
  check(driver_.fill(memory, 0, bytes, stream_), "clearing workspace");
}

void Stream::capture_upload(void *to, void *snapshot, size_t bytes) {
  capture_.give_to_graph(driver_, snapshot, free, failure_);
  if (!failure_)
    check(driver_.copy(to, snapshot, bytes, stream_), "copying to the GPU");
}

void *Stream::allocate_lasting(size_t bytes) {
  void *memory = nullptr;
  return driver_.allocate_lasting(&memory, bytes) == success ? memory : nullptr;
}

void Stream::free_lasting(void *memory) { check(driver_.free_lasting(memory), "releasing memory"); }

void *Stream::allocate_pinned(size_t bytes) {
  void *memory = nullptr;
  return driver_.allocate_pinned(&memory, bytes, portable_and_mapped) == success ? memory : nullptr;
}

Handle Stream::create_stream() {
  Handle created = nullptr;
  check(driver_.create_stream(&created, non_blocking_stream), "creating a stream");
  return created;
}

void Stream::start_copy(void *to, const void *from, size_t bytes) {
  if (!failure_)
    check(driver_.copy(to, from, bytes, stream_), "copying");
}

void Stream::copy(void *to, const void *from, size_t bytes) {
  if (!failure_ && may_wait_to("copy a scalar"))
    check(driver_.copy(to, from, bytes, stream_), "copying a scalar");
  finish();
}

bool Stream::is_busy() {
  const Result result = driver_.query(stream_);
  if (result != not_ready)
    check(result, "running on the GPU");
  return result == not_ready;
}

void Stream::synchronize() { check(driver_.synchronize(stream_), "running on the GPU"); }

uint64_t Stream::context_id() {
  uint64_t id = 0;
  check(driver_.context_id(nullptr, &id), "selecting the GPU");
  return id;
}

uint64_t Stream::stream_id() {
  uint64_t id = 0;
  return check(driver_.stream_id(stream_, &id), "selecting the stream") ? id + 1 : 0;
}

} // namespace mgpu::cuda
