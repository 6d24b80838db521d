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

  void open(Domain domain) override;
  void gemm(char precision, Int m, Int n, Int k, const void *alpha, VendorMatrix a, VendorMatrix b,
            const void *beta, VendorMatrix c) override;
  void getrf(char precision, Int m, Int n, VendorMatrix a, Int *pivots, Int *info) override;
  void getrs(char precision, Int n, Int columns, VendorMatrix lu, const Int *pivots,
             VendorMatrix b) override;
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
