// Packaged without optimisation, so that these questions stay open until the user's link.
#include "backends/language.hpp"

extern "C" {

MGPU_WEAK MGPU_LINK_INLINE bool mgpu_is_known_array(const void *address) {
  return __builtin_object_size(address, 0) != SIZE_MAX;
}

MGPU_WEAK MGPU_LINK_INLINE bool mgpu_is_known_size(mgpu::Int size) {
  return __builtin_constant_p(size);
}

// Through a pointer, so that a link that inlines nothing sees no call to the warning.
MGPU_WEAK MGPU_LINK_INLINE void mgpu_warn_if_known(bool fact, void (*warning)()) {
  if (__builtin_constant_p(fact) && fact)
    warning();
}
}
