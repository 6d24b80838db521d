// cuBLAS, cuSOLVER and cuSPARSE.
#pragma once

#include "backends/nvptx/runtime/driver.hpp"
#include "backends/runtime/vendor_library.hpp"

namespace mgpu::cuda {

class Libraries final : public VendorLibraries {
public:
  // The stream's context must be the current one.
  Libraries(const Driver &driver, Queue &queue, Handle stream, Failure &failure)
      : driver_(driver), queue_(queue), stream_(stream), failure_(failure) {}

  bool open(Domain domain, bool is_required) override;
  bool has(Domain domain, const char *function) override;
  void call(Domain domain, const char *function, const VendorArguments &arguments) override;
  void csrmv(char precision, const void *alpha, const VendorCsr &a, const void *x, const void *beta,
             void *y) override;

private:
  template <class Use> void with_handle(Domain domain, Use use);

  const Driver &driver_;
  Queue &queue_;
  Handle stream_;
  Failure &failure_;
};

} // namespace mgpu::cuda
