// A queue on a stream of a real GPU: what the HIP and CUDA ones share.
#pragma once

#include "backends/launch/images.hpp"
#include "backends/launch/vendor_libraries.hpp"
#include "backends/runtime/gpu_description.hpp"
#include "backends/runtime/stream/capture.hpp"
#include "backends/runtime/stream/planned_workspace.hpp"
#include "backends/runtime/stream/scratch.hpp"
#include "backends/runtime/system/library.hpp"
#include "backends/runtime/tuning_table.hpp"

namespace mgpu {

// A GPU keeps this much between calls.
constexpr uint64_t cached_workspace_bytes = uint64_t(64) << 20;

class Stream : public Queue {
public:
  Stream(const Stream &) = delete;
  Stream &operator=(const Stream &) = delete;

  void *allocate(size_t bytes, Contents contents) final;
  void release(void *memory) final;
  Int read(const Int *word) final;

  // The caller's promise to call finish() last, which lets calls on all streams share a Scratch.
  bool will_finish = false;

  // Calls plan() twice: first to load its kernels and take all its workspace, and then to launch.
  // So a GPU without the memory for those fails before any input has changed.
  template <class Plan> void carry_out(const Plan &plan) {
    workspace_.start_dry_run();
    plan();
    take_planned_workspace();
    if (!failure_)
      plan();
    return_planned_workspace();
  }

  // Zeroed memory that lasts as long as this object, or null if the Scratch cannot give it.
  void *zeroed_scratch(size_t bytes);
  void *pinned_scratch(size_t bytes); // the same place each time

  // Memory that outlives the call, or null. Running out is no failure.
  virtual void *allocate_lasting(size_t bytes) = 0;
  virtual void free_lasting(void *memory) = 0;
  virtual void *allocate_pinned(size_t bytes) = 0;
  // On the same GPU. It does not wait for the default stream.
  virtual Handle create_stream() = 0;

  // In stream order, between host memory and memory that mgpu has allocated.
  virtual void start_copy(void *to, const void *from, size_t bytes) = 0;
  // Between any two kinds of memory, after the queued work. Done on return.
  virtual void copy(void *to, const void *from, size_t bytes) = 0;
  // The same, from workspace to ordinary host memory.
  void fetch(void *to, const void *workspace, size_t bytes);
  void finish();
  // From host memory, which may change after the return. Unlike those three, it can be captured.
  void upload(void *to, const void *from, size_t bytes);

  Failure &failure() const { return failure_; }
  bool has_failed() const { return bool(failure_); }
  // Work then goes into a graph, and nothing can wait for it.
  bool is_captured() const { return bool(capture_); }
  // Fails a captured stream, which cannot be waited for in order to do that.
  bool may_wait_to(const char *purpose);

  // The rest needs a stream that has not failed.
  const GpuDescription &description() const { return device_->description; }
  GpuTuning &gpu_tuning() const { return device_->tuning; } // which mgpu-tune changes
  virtual VendorLibraries &vendor_libraries() = 0;

protected:
  // A GPU that this process has used.
  struct Device {
    GpuDescription description;
    int slot; // among those of both vendors
    MatrixCores cores;
    GpuTuning tuning;
    Scratch scratches[Scratch::most_for_a_gpu], scratches_of_streams[Scratch::most_for_a_gpu];
  };

  Stream(Handle stream, Failure &failure) : stream_(stream), failure_(failure) {}
  ~Stream() { return_scratch(); }

  // In both runtimes, handles up to 2 stand for the current GPU's default streams.
  bool is_default() const { return uintptr_t(stream_) <= 2; }

  bool enrol(Device &device);
  void attach(Device &device, Location memory);

  bool is_dry_run() const { return workspace_.is_dry_run(); }

  virtual bool is_busy() = 0;
  virtual void synchronize() = 0;
  // Changes when the runtime has dropped all memory, as in a reset.
  virtual uint64_t context_id() = 0;
  // Unlike a handle, it never comes back for a later stream. 0 if the runtime has none.
  virtual uint64_t stream_id() { return 0; }

  // In stream order.
  virtual void *take_memory(size_t bytes) = 0;
  virtual void return_memory(void *memory) = 0;
  virtual void clear(void *memory, size_t bytes) = 0;

  // Adds a copy to the graph, which then owns `snapshot` and frees it.
  virtual void capture_upload(void *to, void *snapshot, size_t bytes) = 0;

  virtual Handle load_image(const void *image) = 0;
  virtual Handle find_kernel(Handle image, const char *name, BlockShape shape) = 0;
  virtual void start(Handle kernel, BlockShape shape, Offset blocks, const void **arguments) = 0;

  Handle stream_;
  Failure &failure_;
  Device *device_ = nullptr;
  Capture capture_;

private:
  Scratch *scratch();
  void return_scratch();
  void take_planned_workspace();
  void return_planned_workspace();
  void *take(size_t bytes) { return bytes > 0 && !failure_ ? take_memory(bytes) : nullptr; }
  void submit(KernelCode &code, BlockShape shape, Offset blocks, const void *kernel) final;
  Handle unpack_and_load(const RoutineCode &routine);

  PlannedWorkspace workspace_;
  Scratch *scratch_ = nullptr;
};

} // namespace mgpu

// An unoptimised build keeps the abstract classes' vtables, and C programs have no C++ runtime.
asm(".weak __cxa_pure_virtual");
