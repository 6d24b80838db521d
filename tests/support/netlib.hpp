// The oracle: Netlib's reference BLAS and LAPACK, opened apart from mgpu's names.
#pragma once

#include "backends/core/scalar.hpp"

#include <dlfcn.h>

#include <stdexcept>
#include <string>

namespace mgpu::test {

inline void *netlib_function(const std::string &name) {
  // In this order, so that none takes the system's default for the one before.
  static void *const blas = dlopen(NETLIB_BLAS, RTLD_NOW);
  static void *const lapack = blas ? dlopen(NETLIB_LAPACK, RTLD_NOW) : nullptr;
  static void *const lapacke = lapack ? dlopen("liblapacke.so.3", RTLD_NOW) : nullptr;
  static const std::string why_not_open = lapacke ? "" : dlerror(); // which answers only once
  if (!lapacke)
    throw std::runtime_error(why_not_open);
  void *function = dlsym(lapacke, name.c_str());
  if (!function)
    throw std::runtime_error(dlerror());
  return function;
}

// Calls prefix + letter + suffix, whose parameters must have exactly the arguments' types.
template <class T, class... Arguments>
void netlib(const std::string &prefix, const std::string &suffix, Arguments... arguments) {
  void *function = netlib_function(prefix + precision_letter<T> + suffix);
  reinterpret_cast<void (*)(Arguments...)>(function)(arguments...);
}

} // namespace mgpu::test
