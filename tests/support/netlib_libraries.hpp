// A vendor's libraries, played by Netlib on host memory.
#pragma once

#include "backends/launch/vendor_libraries.hpp"
#include "tests/support/netlib.hpp"

#include <algorithm>

namespace mgpu::test {

class NetlibLibraries final : public VendorLibraries {
public:
  void open(Domain) override {}

  void gemm(char precision, Int m, Int n, Int k, const void *alpha, VendorMatrix a, VendorMatrix b,
            const void *beta, VendorMatrix c) override {
    in(precision, {alpha, beta, a.data, b.data, c.data}, [&]<class T>() {
      netlib<T>("", "gemm_", letter(a), letter(b), &m, &n, &k, alpha, a.data, &a.ld, b.data, &b.ld,
                beta, c.data, &c.ld, size_t(1), size_t(1));
    });
  }

  void getrf(char precision, Int m, Int n, VendorMatrix a, Int *pivots, Int *info) override {
    in(precision, {a.data},
       [&]<class T>() { netlib<T>("", "getrf_", &m, &n, a.data, &a.ld, pivots, info); });
  }

  void getrs(char precision, Int n, Int columns, VendorMatrix lu, const Int *pivots,
             VendorMatrix b) override {
    in(precision, {lu.data, b.data}, [&]<class T>() {
      Int info = 0;
      netlib<T>("", "getrs_", letter(lu), &n, &columns, lu.data, &lu.ld, pivots, b.data, &b.ld,
                &info, size_t(1));
    });
  }

  void csrmv(char precision, const void *alpha, const VendorCsr &a, const void *x, const void *beta,
             void *y) override {
    in(precision, {alpha, beta, a.values, x, y}, [&]<class T>() {
      const auto typed = [](const void *data) { return static_cast<const T *>(data); };
      T *const result = static_cast<T *>(y);
      const bool plain = a.transpose == 111;
      for (Int i = 0; i < (plain ? a.rows : a.cols); ++i)
        result[i] = *typed(beta) == T(0) ? T(0) : *typed(beta) * result[i];
      for (Int i = 0; i < a.rows; ++i)
        for (Int at = a.row_starts[i] - a.base; at < a.row_starts[i + 1] - a.base; ++at) {
          const Int j = a.columns[at] - a.base;
          const T value = a.transpose == 113 ? conjugate(typed(a.values)[at]) : typed(a.values)[at];
          T &sum = result[plain ? i : j];
          sum = sum + *typed(alpha) * value * typed(x)[plain ? j : i];
        }
    });
  }

private:
  static const char *letter(VendorMatrix matrix) { return &"NTC"[matrix.transpose - 111]; }

  // A GPU library faults on a complex number that is not aligned to its size.
  static void in(char precision, std::initializer_list<const void *> addresses, auto body) {
    const auto run = [&]<class T>() {
      if (precision != precision_letter<T>)
        return;
      if (std::ranges::any_of(addresses, [](auto at) { return uintptr_t(at) % sizeof(T) != 0; }))
        throw std::runtime_error("the vendor's library got a misaligned address");
      body.template operator()<T>();
    };
    run.template operator()<float>();
    run.template operator()<double>();
    run.template operator()<Complex<float>>();
    run.template operator()<Complex<double>>();
  }
};

} // namespace mgpu::test
