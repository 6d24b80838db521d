#pragma once

#include <dlfcn.h>

namespace mgpu::test {

// Calls the CUDA driver with exactly these argument types. Returns its status, or -1 without one.
template <class... Arguments> int cuda_call(const char *name, Arguments... arguments) {
  static void *const driver = dlopen("libcuda.so.1", RTLD_NOW);
  void *function = driver ? dlsym(driver, name) : nullptr;
  return function ? reinterpret_cast<int (*)(Arguments...)>(function)(arguments...) : -1;
}

} // namespace mgpu::test
