#include "frontends/host/call_log.hpp"

#include "backends/core/language.hpp"

extern "C" {
MGPU_WEAK __attribute__((visibility("default"))) int omp_get_num_devices();
MGPU_WEAK __attribute__((visibility("default"))) void *omp_get_mapped_ptr(const void *, int device);
}

namespace mgpu {

void point_out_mapping(const char *routine, const char *name, const void *array) {
  for (int device = 0; omp_get_mapped_ptr && device < omp_get_num_devices(); ++device)
    if (const void *copy = omp_get_mapped_ptr(array, device); copy && copy != array)
      fprintf(stderr,
              "mgpu: %s: %s is a host array that is mapped to device %d; is it missing from "
              "use_device_addr?\n",
              routine, name, device);
}

void note_built_in_cpu_call(const char *routine, double work, bool has_standard_name) {
  constexpr double large = 1 << 24;
  static bool said;
  if (work < large || __atomic_exchange_n(&said, true, __ATOMIC_RELAXED))
    return;
  fprintf(stderr,
          "mgpu: %s: a large call on host arrays runs on the built-in CPU kernels, which use one "
          "thread. Pass device pointers%s. This is said once.\n",
          routine,
          has_standard_name ? ", or link a shared library that has the routine, or name one in "
                              "MGPU_HOST_BLAS"
                            : "");
}

} // namespace mgpu
