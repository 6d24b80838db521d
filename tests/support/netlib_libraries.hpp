// AMD's libraries, played by Netlib on host memory.
#pragma once

#include "backends/launch/vendor_libraries.hpp"
#include "tests/support/netlib.hpp"

#include <algorithm>
#include <cstring>
#include <map>
#include <utility>

namespace mgpu::test {

class NetlibLibraries final : public VendorLibraries {
public:
  bool open(Domain, bool) override { return true; }
  bool has(Domain, const char *function) override { return !spelling_of(function).empty(); }

  void call(Domain domain, const char *function, const VendorArguments &given) override {
    const std::string spelling = spelling_of(function), name = strchr(function, '_') + 1;
    const bool is_blas = domain == Domain::blas;
    VendorArguments passed = {};
    uint64_t *next = passed.words;
    if (!is_blas)
      *next++ = 102;
    // Fortran takes the address of each, and LAPACKE its value.
    uint64_t values[VendorArguments::most_words] = {};
    for (size_t i = 0; i < spelling.size(); ++i) {
      values[i] = spelling[i] == 'o' ? letter(given.words[i]) : given.words[i];
      if (spelling[i] == 'a' && name[0] == 'z' && values[i] % 16 != 0)
        throw std::runtime_error("the vendor's library got a misaligned address");
      if (spelling[i] != '-' && spelling[i] != 'r')
        *next++ =
            is_blas && spelling[i] != 'a' && spelling[i] != 'p' ? uintptr_t(&values[i]) : values[i];
    }
    void *const netlibs = netlib_function(is_blas ? name + "_" : "LAPACKE_" + name);
    const int result = [&]<size_t... I>(std::index_sequence<I...>) {
      return reinterpret_cast<int (*)(decltype(I)...)>(netlibs)(passed.words[I]...);
    }(std::make_index_sequence<VendorArguments::most_words>());
    if (spelling.back() == 'r')
      *reinterpret_cast<int *>(values[spelling.size() - 1]) = result;
    used = "Netlib";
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
  // rocBLAS's and rocSOLVER's arguments: options, integers, arrays, other pointers, the result, and
  // those that Netlib lacks. Between them, these functions use each kind of argument and staging.
  static std::string spelling_of(std::string_view function) {
    const std::map<std::string_view, const char *> spellings = {
        {"gemm", "ooiiiaaiaiaai"}, {"gemv", "oiiaaiaiaai"}, {"tpsv", "oooiaai"},
        {"trsm", "ooooiiaaiai"},   {"axpy", "iaaiai"},      {"damax", "iair"},
        {"getrf", "iiaipr"},       {"getrs", "oiiaipai"},   {"gesv", "iiaipair"},
        {"potrf", "oiair"},        {"syevd", "ooiaip-r"},   {"geqrf", "iiaia"}};
    const auto found = spellings.find(function.substr(function.find('_') + 2));
    return found == spellings.end() ? "" : found->second;
  }

  static char letter(uint64_t number) {
    const std::map<uint64_t, const char *> letters = {
        {11, "NTC"}, {12, "UL"}, {13, "NU"}, {14, "LR"}, {21, "VIN"}};
    return letters.at(number / 10)[number % 10 - 1];
  }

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
