// PBLAS asks pilaenv_ for the depth of its local products, and expects a site to tune that routine.
// With its own answer of 32, a copy takes longer than the product, whatever the matrices' blocks.
#include "frontends/host/settings.hpp"

using namespace mgpu;

// All ranks must agree, so the answer does not depend on whether this one has a GPU.
extern "C" MGPU_WEAK __attribute__((visibility("default"))) Int pilaenv_(const Int *context,
                                                                         const char *precision,
                                                                         size_t length) {
  constexpr Int depth_for_copies = 1024, netlibs_depth = 32;
  Text<8> gemm;
  gemm.add("%cgemm", *precision);
  const HostCalls calls = Settings::get().host_calls_of({gemm.text(), "gemm"});
  if (calls == HostCalls::copy || calls == HostCalls::copy_all)
    return depth_for_copies;
  const auto programs = reinterpret_cast<decltype(&pilaenv_)>(dlsym(RTLD_NEXT, "pilaenv_"));
  return programs ? programs(context, precision, length) : netlibs_depth;
}
