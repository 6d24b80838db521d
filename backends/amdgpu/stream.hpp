// A queue on a HIP stream. Its GPU is the current one while it lives.
#pragma once

#include "backends/amdgpu/hip.hpp"
#include "backends/amdgpu/libraries.hpp"

namespace mgpu::hip {

class Stream final : public mgpu::Stream {
public:
  Stream(const hsa::Runtime &hsa, Handle stream, Location memory, Failure &failure);
  ~Stream();

  void *allocate(size_t bytes) override;
  void release(void *memory) override;
  Int read(const Int *word) override;
  void copy(void *to, const void *from, size_t bytes) override;
  void finish() override;
  VendorLibraries &vendor_libraries() override;

private:
  Handle load_image(const void *image) override;
  Handle find_kernel(Handle image, const char *name, BlockShape shape) override;
  void start(Handle kernel, BlockShape shape, Offset blocks, const void **arguments) override;
  bool check(Result result, const char *action);
  int choose_gpu(Location memory, int current_ordinal);

  const hsa::Runtime &hsa_;
  const Runtime *hip_;
  int ordinal_to_restore_ = -1;
  Libraries libraries_;
};

} // namespace mgpu::hip
