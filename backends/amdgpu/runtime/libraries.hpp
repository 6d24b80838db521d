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

  void open(Domain domain) override;
  void gemm(char precision, Int m, Int n, Int k, const void *alpha, VendorMatrix a, VendorMatrix b,
            const void *beta, VendorMatrix c) override;
  void getrf(char precision, Int m, Int n, VendorMatrix a, Int *pivots, Int *info) override;
  void getrs(char precision, Int n, Int columns, VendorMatrix lu, const Int *pivots,
             VendorMatrix b) override;
  void csrmv(char precision, const void *alpha, const VendorCsr &a, const void *x, const void *beta,
             void *y) override;

private:
  template <class... Arguments>
  void compute(Domain domain, const char *symbol, char precision, Arguments... arguments);

  const Runtime *hip_ = nullptr;
  int gpu_ = 0;
  Handle stream_ = nullptr;
  Failure *failure_ = nullptr;
};

} // namespace mgpu::hip
