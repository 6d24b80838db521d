// A vendor's BLAS, solver and sparse libraries, on one stream. Matrices are column-major and not
// empty, arrays are aligned to the size of their elements, and scalars are on the host, aligned to
// 16 bytes. `precision` is s, d, c or z. After the stream's first failure they do nothing.
#pragma once

#include "backends/core/language.hpp"

namespace mgpu {

enum class Domain : uint8_t { blas, lapack, sparse };
constexpr int domain_count = int(Domain::sparse) + 1;

struct VendorMatrix {
  const void *data;
  Int ld;
  int transpose = 111; // as CBLAS numbers it
};

struct VendorCsr {
  Int rows, cols, entries, base;
  const void *values;
  const Int *row_starts, *columns;
  int transpose;
};

class VendorLibraries {
public:
  // Comes before the domain's routines, and fails the stream if its library is missing.
  virtual void open(Domain domain) = 0;

  virtual void gemm(char precision, Int m, Int n, Int k, const void *alpha, VendorMatrix a,
                    VendorMatrix b, const void *beta, VendorMatrix c) = 0;
  virtual void getrf(char precision, Int m, Int n, VendorMatrix a, Int *pivots, Int *info) = 0;
  virtual void getrs(char precision, Int n, Int columns, VendorMatrix lu, const Int *pivots,
                     VendorMatrix b) = 0;
  virtual void csrmv(char precision, const void *alpha, const VendorCsr &a, const void *x,
                     const void *beta, void *y) = 0;

  // The library that computed, if one did.
  const char *used = nullptr;

protected:
  ~VendorLibraries() = default;
};

} // namespace mgpu
