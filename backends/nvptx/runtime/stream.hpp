// A queue on a CUDA stream. While it lives, its context is current and the capture mode relaxed.
#pragma once

#include "backends/nvptx/runtime/libraries.hpp"

namespace mgpu::cuda {

class Stream final : public mgpu::Stream {
public:
  Stream(const Driver &driver, Handle stream, Location memory, Failure &failure);
  ~Stream();

  void *allocate_lasting(size_t bytes) override;
  void free_lasting(void *memory) override;
  void *allocate_pinned(size_t bytes) override;
  Handle create_stream() override;
  void start_copy(void *to, const void *from, size_t bytes) override;
  void copy(void *to, const void *from, size_t bytes) override;
  TensorMap map_tensor(const TensorLayout &layout) override;
  VendorLibraries &vendor_libraries() override { return libraries_; }

private:
  bool is_busy() override;
  void synchronize() override;
  uint64_t context_id() override;
  uint64_t stream_id() override;
  void *take_memory(size_t bytes) override;
  void return_memory(void *memory) override;
  void clear(void *memory, size_t bytes) override;
  void capture_upload(void *to, void *snapshot, size_t bytes) override;
  Handle load_image(const void *image) override;
  Handle find_kernel(Handle image, const char *name, BlockShape shape) override;
  void start(Handle kernel, BlockShape shape, Offset blocks, const void **arguments) override;
  bool check(Result result, const char *action);
  Device *open_device(int ordinal);

  const Driver &driver_;
  bool context_pushed_ = false;
  int mode_to_restore_ = relaxed_capture_mode;
  Libraries libraries_;
};

} // namespace mgpu::cuda
