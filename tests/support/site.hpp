// A site is one way to make a call: a spelling, a scope and a processor. The tests in kernels/ and
// frontends/ run at every site that their program's all_sites() returns.
#pragma once

#include "frontends/blas/gemm.hpp"
#include "frontends/lapack/gesv.hpp"
#include "frontends/lapack/getrf.hpp"
#include "frontends/lapack/getrs.hpp"
#include "frontends/sparse/csrmv.hpp"

#include <cstdlib>
#include <cstring>
#include <functional>
#include <string>
#include <variant>
#include <vector>

namespace mgpu::test {

template <template <class> class... Calls>
using InAllPrecisions = std::variant<Calls<float>..., Calls<double>..., Calls<Complex<float>>...,
                                     Calls<Complex<double>>...>;
using AnyCall = InAllPrecisions<GemmCall, GetrfCall, GetrsCall, GesvCall, CsrmvCall>;

struct Memory {
  void *(*allocate)(size_t bytes) = std::malloc;
  void (*release)(void *address) = std::free;
  void (*upload)(void *to, const void *from, size_t bytes) = copy;
  void (*download)(void *to, const void *from, size_t bytes) = copy;

  static void copy(void *to, const void *from, size_t bytes) { std::memcpy(to, from, bytes); }
};

// What the test program's xerbla_ has been told.
struct Report {
  int count, position;
  char routine[32];
};

struct Site {
  std::string name;
  std::function<int(const AnyCall &)> run; // returns the info, or 0 if the routine has none
  int largest_size;                        // that is worth the time here
  bool fortran = false;                    // so column-major only
  int fixed_size = 0;                      // the only size that this site was compiled for
  Memory memory = {};
  Report (*take_report)() = nullptr;
  const char *(*why_unavailable)() = nullptr; // null, or returns null, if it is available
  std::string precisions = "sdcz";
};

std::vector<Site> all_sites();

} // namespace mgpu::test
