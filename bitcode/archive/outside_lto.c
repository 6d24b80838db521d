/* Whether an OpenMP object for NVIDIA missed LTO. In C, which has common symbols, and packaged
   without optimisation. */

/* Every OpenMP object defines this hint, which 0 turns off. A common symbol replaces theirs, and
   becomes a constant unless an object outside LTO names it. */
__attribute__((common)) int __omp_rtl_assume_teams_oversubscription;

__attribute__((weak, always_inline)) _Bool mgpu_lto_has_all_openmp_objects(void) {
  return __builtin_constant_p(__omp_rtl_assume_teams_oversubscription);
}
