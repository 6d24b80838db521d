// A queue on a CUDA stream. Its context is current while it lives.
#pragma once

#include "backends/nvptx/driver.hpp"
#include "backends/queue.hpp"

namespace mgpu::cuda {

class Stream final : public Queue {
public:
  // Work goes to the stream's own GPU; the default stream is that of the GPU that holds `memory`.
  Stream(const Driver &driver, Handle stream, Location memory, Failure &failure);
  Stream(const Stream &) = delete;
  Stream &operator=(const Stream &) = delete;
  ~Stream();

  void *allocate(size_t bytes) override;
  void release(void *memory) override;
  // Between any two kinds of memory.
  void copy(void *to, const void *from, size_t bytes);
  void finish();

private:
  struct Device;

  void submit(KernelCode &code, BlockShape shape, Offset blocks, const void *kernel) override;
  bool check(Result result, const char *action);
  Device *open_device(int ordinal);
  Handle load(KernelCode &code, BlockShape shape);

  const Driver &driver_;
  Handle stream_;
  Failure &failure_;
  Device *device_ = nullptr;
  bool context_pushed_ = false;
};

} // namespace mgpu::cuda
