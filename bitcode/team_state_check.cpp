// Finds out, from whose definitions won the device link, whether every kernel sets up the OpenMP
// state that mgpu reads. Packaged without optimisation; the link folds the answers.
#include "backends/target.hpp"

// Compared in place, two names would count as different already here.
template <class Function> MGPU_LINK_INLINE static bool same(Function *a, Function *b) {
  return a == b;
}

extern "C" {

int mgpu_rank_without_openmp();
void mgpu_marker_without_hip();
void mgpu_marker_alias();
void __cxa_deleted_virtual();
extern const int __omp_rtl_debug_kind;

#define MGPU_UNKNOWN_TEAM                                                                          \
  "mgpu_team_* and mgpu_wave_* cannot know their team in this link: compile OpenMP objects with "  \
  "-foffload-lto, and keep HIP objects in a shared library of their own"
__attribute__((error(MGPU_UNKNOWN_TEAM))) void mgpu_unknown_team();

// HIP kernels never set it up. An object that missed LTO may have a copy of its own, and shows
// itself by keeping the runtime's constants open.
MGPU_WEAK MGPU_LINK_INLINE bool mgpu_team_state_is_sound() {
  return same(omp_get_thread_num, mgpu_rank_without_openmp) ||
         (same(__cxa_deleted_virtual, mgpu_marker_without_hip) &&
          __builtin_constant_p(__omp_rtl_debug_kind));
}

MGPU_WEAK MGPU_LINK_INLINE void mgpu_require_sound_team_state() {
  if (mgpu_team_state_is_sound())
    return;
  // Below -O2 no alias folds, and sound links would get the error too.
  const bool probe = same(mgpu_marker_alias, mgpu_marker_without_hip);
  if (__builtin_constant_p(probe))
    mgpu_unknown_team();
  mgpu::target::print("mgpu: %s\n", MGPU_UNKNOWN_TEAM, 0);
  __builtin_trap();
}
}
