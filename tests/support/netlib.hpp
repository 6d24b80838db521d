// The oracle: Netlib's reference BLAS and LAPACK, opened apart from mgpu's names.
#pragma once

#include "backends/scalar.hpp"

#include <dlfcn.h>

#include <stdexcept>
#include <string>

namespace mgpu::test {

// Calls prefix + letter + suffix, whose parameters must have exactly the arguments' types.
template <class T, class... Arguments>
void netlib(const std::string &prefix, const std::string &suffix, Arguments... arguments) {
  // BLAS comes first, so that LAPACK does not take the system's default one.
  static void *const blas = dlopen(NETLIB_BLAS, RTLD_NOW);
  static void *const lapack = blas ? dlopen(NETLIB_LAPACK, RTLD_NOW) : nullptr;
  void *symbol = lapack ? dlsym(lapack, (prefix + precision_letter<T> + suffix).c_str()) : nullptr;
  if (!symbol)
    throw std::runtime_error(dlerror());
  reinterpret_cast<void (*)(Arguments...)>(symbol)(arguments...);
}

} // namespace mgpu::test
