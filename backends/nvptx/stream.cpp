#include "backends/nvptx/stream.hpp"

#include "backends/code.hpp"

#include <pthread.h>

// An unoptimised build keeps Queue's vtable, and C programs have no C++ runtime.
asm(".weak __cxa_pure_virtual");

namespace mgpu::cuda {
namespace {

// The pool keeps this much between calls.
constexpr uint64_t cached_workspace_bytes = uint64_t(64) << 20;
// Handles up to this one stand for the current context's default streams.
constexpr uintptr_t last_default_stream = 2;

pthread_mutex_t creating = PTHREAD_MUTEX_INITIALIZER;

// The handle in `slot`, which `create` makes on first use. A failure leaves it for the next call.
template <class Create> Handle cached(Handle &slot, Create create) {
  if (Handle known = __atomic_load_n(&slot, __ATOMIC_ACQUIRE))
    return known;
  pthread_mutex_lock(&creating);
  Handle handle = slot ? slot : create();
  __atomic_store_n(&slot, handle, __ATOMIC_RELEASE);
  pthread_mutex_unlock(&creating);
  return handle;
}

} // namespace

struct Stream::Device {
  int ordinal, major, minor, processors;
  Handle opened, primary_context, pool;

  // A cubin runs on its own major version alone. The driver compiles the PTX for any other.
  Gpu best_image() const {
    if (major == 9 && is_built(Gpu::sm_90))
      return Gpu::sm_90;
    return major == 8 && is_built(Gpu::sm_80) ? Gpu::sm_80 : Gpu::nvptx;
  }
};

Stream::Stream(const Driver &driver, Handle stream, Location memory, Failure &failure)
    : driver_(driver), stream_(stream), failure_(failure) {
  if (driver.missing_symbol)
    failure.set("the CUDA driver has no %s; mgpu needs the driver of CUDA 12 or later",
                driver.missing_symbol);
  if (failure)
    return;
  Handle context = memory.context;
  if (uintptr_t(stream) > last_default_stream) {
    check(driver.stream_context(stream, &context), "finding the stream's GPU");
  } else if (Device *owner = context ? nullptr : open_device(memory.device)) {
    context = cached(owner->primary_context, [&] {
      Handle primary = nullptr;
      check(driver.retain_primary_context(&primary, memory.device), "opening the GPU");
      return primary;
    });
  }
  context_pushed_ = !failure && check(driver.push_context(context), "selecting the GPU");
  int ordinal = 0;
  if (!context_pushed_ || !check(driver.context_device(&ordinal), "selecting the GPU"))
    return;
  if (memory.memory == Memory::device && ordinal != memory.device)
    failure.set("the stream belongs to GPU %d, but the data is on GPU %d", ordinal, memory.device);
  device_ = open_device(ordinal);
  if (device_) {
    gpu = device_->best_image();
    processors = device_->processors;
  }
}

Stream::~Stream() {
  Handle popped = nullptr;
  if (context_pushed_)
    driver_.pop_context(&popped);
}

bool Stream::check(Result result, const char *action) {
  return driver_.succeeded(result, action, failure_);
}

Stream::Device *Stream::open_device(int ordinal) {
  static Device devices[max_devices];
  if (ordinal < 0 || ordinal >= max_devices) {
    failure_.set("GPU %d is beyond the %d that mgpu can use", ordinal, max_devices);
    return nullptr;
  }
  Device &device = devices[ordinal];
  return static_cast<Device *>(cached(device.opened, [&] {
    const auto ask = [&](int &answer, DeviceAttribute attribute) {
      return check(driver_.device_attribute(&answer, attribute, ordinal), "querying the GPU");
    };
    device.ordinal = ordinal;
    const bool known = ask(device.major, capability_major) && ask(device.minor, capability_minor) &&
                       ask(device.processors, processor_count);
    return known ? &device : nullptr;
  }));
}

Handle Stream::load(KernelCode &code, BlockShape shape) {
  const void *image = code.routine.images[int(gpu)];
  if (!image || device_->major < oldest_nvidia_major) {
    failure_.set("no image for GPU %d (sm_%d%d): %s", device_->ordinal, device_->major,
                 device_->minor,
                 image ? "host calls need sm_70 or later"
                       : "this libmgpu.a was built with no NVIDIA target in MGPU_TARGETS");
    return nullptr;
  }
  Handle library = cached(code.routine.loaded[int(gpu)], [&] {
    Handle loaded = nullptr;
    check(driver_.load_library(&loaded, image, nullptr, nullptr, 0, nullptr, nullptr, 0),
          "loading the GPU code");
    return loaded;
  });
  if (failure_)
    return nullptr;
  return cached(code.loaded[device_->ordinal], [&] {
    Handle kernel = nullptr;
    const bool ready =
        check(driver_.get_kernel(&kernel, library, code.name), code.name) &&
        check(driver_.set_kernel_attribute(max_dynamic_shared_bytes, shape.shared_bytes, kernel,
                                           device_->ordinal),
              "reserving shared memory");
    return ready ? kernel : nullptr;
  });
}

void Stream::submit(KernelCode &code, BlockShape shape, Offset blocks, const void *kernel) {
  if (blocks > INT32_MAX)
    failure_.set("%s needs more blocks than one launch can have", code.name);
  Handle function = failure_ ? nullptr : load(code, shape);
  if (!function)
    return;
  const void *arguments[] = {kernel, static_cast<const void *>(&skip_if)};
  const Result result = shape.all_resident
                            ? driver_.launch_resident(function, blocks, 1, 1, shape.threads, 1, 1,
                                                      shape.shared_bytes, stream_, arguments)
                            : driver_.launch(function, blocks, 1, 1, shape.threads, 1, 1,
                                             shape.shared_bytes, stream_, arguments, nullptr);
  check(result, "launching a kernel");
}

void *Stream::allocate(size_t bytes) {
  if (failure_)
    return nullptr;
  constexpr const char *action = "allocating workspace";
  Handle pool = cached(device_->pool, [&] {
    const PoolProperties properties{.device = device_->ordinal};
    uint64_t threshold = cached_workspace_bytes;
    Handle created = nullptr;
    if (check(driver_.create_pool(&created, &properties), action))
      check(driver_.set_pool_attribute(created, pool_release_threshold, &threshold), action);
    return created;
  });
  void *memory = nullptr;
  if (!failure_ && check(driver_.allocate(&memory, bytes, pool, stream_), action))
    check(driver_.fill(memory, 0, bytes, stream_), "clearing workspace");
  return memory;
}

void Stream::release(void *memory) {
  if (memory)
    check(driver_.free(memory, stream_), "releasing workspace");
}

void Stream::copy(void *to, const void *from, size_t bytes) {
  if (!failure_)
    check(driver_.copy(to, from, bytes, stream_), "copying a scalar");
}

void Stream::finish() {
  if (context_pushed_)
    check(driver_.synchronize(stream_), "running on the GPU");
}

} // namespace mgpu::cuda
