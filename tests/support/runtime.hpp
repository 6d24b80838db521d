// The real CUDA driver or HIP runtime, opened by the test so that it builds without them.
#pragma once

#include <dlfcn.h>

#include <string>

namespace mgpu::test {

struct GpuRuntime {
  bool is_hip;

  // The arguments must have exactly the function's types. Returns its status, or -1 without one.
  template <class... Arguments>
  int call(const char *cuda_name, const char *hip_name, Arguments... arguments) const {
    void *function = library() ? dlsym(library(), is_hip ? hip_name : cuda_name) : nullptr;
    return function ? reinterpret_cast<int (*)(Arguments...)>(function)(arguments...) : -1;
  }

  int synchronize() const { return call("cuCtxSynchronize", "hipDeviceSynchronize"); }

private:
  void *library() const {
    if (!is_hip)
      return dlopen("libcuda.so.1", RTLD_NOW);
    for (const std::string version : {"7", "6", "5"})
      if (void *hip = dlopen(("libamdhip64.so." + version).c_str(), RTLD_NOW))
        return hip;
    return nullptr;
  }
};

} // namespace mgpu::test
