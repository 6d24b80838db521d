#pragma once

#include "tests/support/site.hpp"

#include <dlfcn.h>

#include <stdexcept>

namespace mgpu::test {

// Opens a library, and calls its all_sites().
inline std::vector<Site> sites_in(const char *file) {
  void *library = dlopen(file, RTLD_NOW);
  if (!library)
    throw std::runtime_error(dlerror());
  return reinterpret_cast<decltype(&all_sites)>(dlsym(library, "_ZN4mgpu4test9all_sitesEv"))();
}

} // namespace mgpu::test
