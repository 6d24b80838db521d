// Packaged without optimisation, so that these questions stay open until the user's link.
#include "backends/core/language.hpp"

extern "C" {

MGPU_WEAK MGPU_LINK_INLINE bool mgpu_is_known_array(const void *address) {
  return __builtin_object_size(address, 0) != SIZE_MAX;
}

MGPU_WEAK MGPU_LINK_INLINE bool mgpu_is_known_size(mgpu::Int size) {
  return __builtin_constant_p(size);
}

// Through an address, so that a link that inlines nothing sees no call to the warning. For a
// pointer, OpenMP's optimiser would add a branch for each warning in the program.
[[omp::assume("omp_no_openmp")]] MGPU_WEAK MGPU_LINK_INLINE void
mgpu_warn_if_known(bool fact, uintptr_t warning) {
  if (__builtin_constant_p(fact) & fact)
    reinterpret_cast<void (*)()>(warning)(); // NOLINT(performance-no-int-to-ptr)
}
}
