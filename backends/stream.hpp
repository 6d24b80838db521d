// A queue on a stream of a real GPU: what the HIP and CUDA ones share.
#pragma once

#include "backends/code.hpp"
#include "backends/library.hpp"
#include "backends/memory.hpp"
#include "backends/vendor_libraries.hpp"

namespace mgpu {

struct GpuDescription {
  Vendor vendor;
  int number;
  char name[64], architecture[64];
  int processors, resident_blocks;
  bool has_image;
  Gpu image;
};

// Both runtimes lay it out so.
struct PoolProperties {
  int allocation_type = 1; // pinned
  int handle_types = 0;
  int location_type = 1; // device
  int device = 0;
  unsigned char unused[72] = {};
};

class Stream : public Queue {
public:
  Stream(const Stream &) = delete;
  Stream &operator=(const Stream &) = delete;

  void *allocate(size_t bytes) final;
  void release(void *memory) final;

  // Calls plan() twice: first to load its kernels and take all its workspace, and then to launch.
  // So a GPU without the memory for those fails before any input has changed.
  template <class Plan> void carry_out(const Plan &plan) {
    workspace_ = {.phase = Phase::rehearsal};
    plan();
    workspace_ = {.phase = Phase::performance, .start = uintptr_t(take(workspace_.most_used))};
    if (!failure_)
      plan();
    workspace_.phase = Phase::no_plan;
    release(reinterpret_cast<void *>(workspace_.start));
  }

  // Between any two kinds of memory, after the queued work. Done on return.
  virtual void copy(void *to, const void *from, size_t bytes) = 0;
  virtual void finish() = 0;

  // The rest needs a stream that has not failed.
  const GpuDescription &description() const { return device_->description; }
  virtual VendorLibraries &vendor_libraries() = 0;

protected:
  // A GPU that this process has used.
  struct Device {
    GpuDescription description;
    int slot; // among those of both vendors
    Handle pool;
    Tuning tuning;
  };

  // The pool keeps this much between calls.
  static constexpr uint64_t cached_workspace_bytes = uint64_t(64) << 20;

  Stream(Handle stream, Failure &failure) : stream_(stream), failure_(failure) {}
  ~Stream() = default;

  // In both runtimes, handles up to 2 stand for the current GPU's default streams.
  bool is_default() const { return uintptr_t(stream_) <= 2; }

  bool enrol(Device &device);
  void attach(Device &device, Location memory);

  // In stream order.
  virtual void *take_from_pool(size_t bytes) = 0;
  virtual void return_to_pool(void *memory) = 0;
  virtual void clear(void *memory, size_t bytes) = 0;

  // `take_from_pool` for either runtime, whose functions for pools have the same form. `ordinal` is
  // its number for the GPU.
  template <class Runtime>
  void *allocate_from_pool(const Runtime &runtime, int ordinal, int release_threshold,
                           size_t bytes) {
    const auto check = [&](auto result) {
      return runtime.succeeded(result, "allocating workspace", failure_);
    };
    Handle pool = cached(device_->pool, [&] {
      const PoolProperties properties{.device = ordinal};
      uint64_t threshold = cached_workspace_bytes;
      Handle created = nullptr;
      if (check(runtime.create_pool(&created, &properties)))
        check(runtime.set_pool_attribute(created, release_threshold, &threshold));
      return created;
    });
    void *memory = nullptr;
    return !failure_ && check(runtime.allocate(&memory, bytes, pool, stream_)) ? memory : nullptr;
  }

  virtual Handle load_image(const void *image) = 0;
  virtual Handle find_kernel(Handle image, const char *name, BlockShape shape) = 0;
  virtual void start(Handle kernel, BlockShape shape, Offset blocks, const void **arguments) = 0;

  Handle stream_;
  Failure &failure_;
  Device *device_ = nullptr;

private:
  enum class Phase : uint8_t { no_plan, rehearsal, performance };
  static constexpr size_t workspace_alignment = 256;

  void *take(size_t bytes) { return bytes > 0 && !failure_ ? take_from_pool(bytes) : nullptr; }
  void submit(KernelCode &code, BlockShape shape, Offset blocks, const void *kernel) final;
  void report_missing_image();
  Handle unpack_and_load(const void *image);

  // A plan's allocations are a stack in one block.
  struct {
    Phase phase = Phase::no_plan;
    uintptr_t start = workspace_alignment; // in a rehearsal, any address but null
    size_t used = 0, most_used = 0;
  } workspace_;
};

} // namespace mgpu

// An unoptimised build keeps the abstract classes' vtables, and C programs have no C++ runtime.
asm(".weak __cxa_pure_virtual");
