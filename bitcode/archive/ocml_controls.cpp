// The constants by which ocml is configured, for one target.
#include "backends/core/language.hpp"

#define MGPU_CONTROL extern "C" MGPU_WEAK __attribute__((address_space(4))) const

#ifdef __amdgcn_processor__
constexpr char processor[] = __amdgcn_processor__;
#else
constexpr char processor[] = "gfx900"; // ocml treats every later GPU alike
#endif

// gfx90a is 9.0.10, and so 9010.
constexpr int isa_version() {
  constexpr int last = sizeof processor - 2;
  const auto digit = [](char c) { return c >= 'a' ? c - 'a' + 10 : c - '0'; };
  int major = 0;
  for (int i = 3; i < last - 1; ++i)
    major = major * 10 + digit(processor[i]);
  return major * 1000 + digit(processor[last - 1]) * 100 + digit(processor[last]);
}
MGPU_CONTROL int __oclc_ISA_version = isa_version();

// IEEE arithmetic, whatever the flags of any one object.
MGPU_CONTROL bool __oclc_correctly_rounded_sqrt32 = true;
MGPU_CONTROL bool __oclc_daz_opt = false;
MGPU_CONTROL bool __oclc_finite_only_opt = false;
MGPU_CONTROL bool __oclc_unsafe_math_opt = false;

// The plugin needs the standard names to treat ocml's as their equals. Nobody calls this.
extern "C" void mgpu_libm();
extern "C" MGPU_WEAK void mgpu_look_for_libm() { mgpu_libm(); }
