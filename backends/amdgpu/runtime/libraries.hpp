// rocBLAS, rocSOLVER and rocSPARSE.
#pragma once

#include "backends/amdgpu/runtime/hip.hpp"
#include "backends/runtime/vendor_library.hpp"

namespace mgpu::hip {

class Libraries final : public VendorLibraries {
public:
  // The GPU must be the current one.
  void bind(const Runtime &hip, int gpu, Handle stream, Failure &failure) {
    hip_ = &hip;
    gpu_ = gpu;
    stream_ = stream;
    failure_ = &failure;
  }

  bool open(Domain domain, bool is_required) override;
  bool has(Domain domain, const char *function) override;
  void call(Domain domain, const char *function, const VendorArguments &arguments) override;
  void csrmv(char precision, const void *alpha, const VendorCsr &a, const void *x, const void *beta,
             void *y) override;

private:
  template <class Use> void with_handle(Domain domain, Use use);

  const Runtime *hip_ = nullptr;
  int gpu_ = 0;
  Handle stream_ = nullptr;
  Failure *failure_ = nullptr;
};

} // namespace mgpu::hip
