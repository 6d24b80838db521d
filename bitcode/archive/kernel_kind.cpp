// What a link can tell about its kernels without the plugin, from whose definitions won.
// Packaged without optimisation; the link folds the answers.
#include "backends/device/target.hpp"

// Compared in place, two names would count as different already here.
template <class Function> MGPU_LINK_INLINE static bool same(Function *a, Function *b) {
  return a == b;
}

extern "C" {

int mgpu_rank_without_openmp();

MGPU_WEAK MGPU_LINK_INLINE mgpu::KernelKind mgpu_kernel_kind() {
  return same(omp_get_thread_num, mgpu_rank_without_openmp) ? mgpu::KernelKind::plain
                                                            : mgpu::KernelKind::unknown;
}

#ifdef __NVPTX__

bool mgpu_lto_has_all_openmp_objects(); // see outside_lto.c
MGPU_WEAK int mgpu_named_by_nobody;

#define MGPU_OUTSIDE_LTO                                                                           \
  "collective calls cannot know their team in this link: compile every OpenMP object with "        \
  "-foffload-lto, and link with -O2"
__attribute__((error(MGPU_OUTSIDE_LTO))) void mgpu_unknown_team();

// An OpenMP object that missed LTO has a copy of the runtime, whose team state mgpu cannot see.
MGPU_WEAK MGPU_LINK_INLINE void mgpu_require_one_runtime() {
  if (mgpu_lto_has_all_openmp_objects())
    return;
  if (__builtin_constant_p(mgpu_named_by_nobody)) // or the link folds nothing
    mgpu_unknown_team();
  mgpu::target::stop(MGPU_OUTSIDE_LTO);
}

#else

MGPU_WEAK MGPU_LINK_INLINE void mgpu_require_one_runtime() {}

#endif
}
