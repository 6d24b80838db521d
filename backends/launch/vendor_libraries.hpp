// A vendor's BLAS, solver and sparse libraries, on one stream. After the stream's first failure
// they do nothing.
#pragma once

#include "backends/core/language.hpp"

namespace mgpu {

enum class Domain : uint8_t { blas, lapack, sparse };
constexpr int domain_count = int(Domain::sparse) + 1;

// Those of a dense function, after its handle. On x86-64 and AArch64, an integer or a pointer takes
// one 8-byte register or stack slot whatever its type, and real numbers have registers of their
// own. So one function type can call them all.
struct VendorArguments {
  static constexpr int most_words = 24, most_reals = 3;

  uint64_t words[most_words];
  double reals[most_reals]; // a float lies in the low half
};

// Its arrays are aligned to the size of their elements.
struct VendorCsr {
  Int rows, cols, entries, base;
  const void *values;
  const Int *row_starts, *columns;
  int transpose; // as CBLAS numbers it
};

class VendorLibraries {
public:
  // Comes before the domain's functions, and tells whether its library opened. If it is required
  // and missing, the stream fails.
  virtual bool open(Domain domain, bool is_required) = 0;

  virtual bool has(Domain domain, const char *function) = 0;
  virtual void call(Domain domain, const char *function, const VendorArguments &arguments) = 0;

  // `precision` is s, d, c or z. The scalars are on the host, aligned to 16 bytes.
  virtual void csrmv(char precision, const void *alpha, const VendorCsr &a, const void *x,
                     const void *beta, void *y) = 0;

  // The library that computed, if one did.
  const char *used = nullptr;

protected:
  ~VendorLibraries() = default;
};

} // namespace mgpu
