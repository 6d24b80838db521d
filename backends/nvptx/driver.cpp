#include "backends/nvptx/driver.hpp"

#include <dlfcn.h>
#include <link.h>
#include <pthread.h>

namespace mgpu::cuda {
namespace {

Driver driver;
const Driver *published;
uint64_t libraries_at_last_look;
pthread_mutex_t looking = PTHREAD_MUTEX_INITIALIZER;

uint64_t libraries_ever_loaded() {
  uint64_t count = 0;
  dl_iterate_phdr(
      [](dl_phdr_info *library, size_t, void *result) {
        *static_cast<uint64_t *>(result) = library->dlpi_adds;
        return 1;
      },
      &count);
  return count;
}

void look_for_driver() {
  void *library = dlopen("libcuda.so.1", RTLD_NOW | RTLD_NOLOAD);
  if (!library)
    return;
#define MGPU_RESOLVE(member, symbol, parameters)                                                   \
  driver.member = reinterpret_cast<decltype(driver.member)>(dlsym(library, #symbol));              \
  if (!driver.member)                                                                              \
    driver.missing_symbol = #symbol;
  MGPU_CUDA_FUNCTIONS(MGPU_RESOLVE)
  __atomic_store_n(&published, &driver, __ATOMIC_RELEASE);
}

} // namespace

const Driver *Driver::if_loaded() {
  if (const Driver *known = __atomic_load_n(&published, __ATOMIC_ACQUIRE))
    return known;
  // A dlopen that finds nothing searches the file system, so look only after a library has loaded.
  const uint64_t libraries = libraries_ever_loaded();
  if (libraries != __atomic_load_n(&libraries_at_last_look, __ATOMIC_ACQUIRE)) {
    pthread_mutex_lock(&looking);
    if (!published)
      look_for_driver();
    __atomic_store_n(&libraries_at_last_look, libraries, __ATOMIC_RELEASE);
    pthread_mutex_unlock(&looking);
  }
  return __atomic_load_n(&published, __ATOMIC_ACQUIRE);
}

Location Driver::locate(const void *address, Failure &failure) const {
  static constexpr PointerAttribute attributes[] = {pointer_memory_type, pointer_is_managed,
                                                    pointer_device, pointer_context};
  unsigned type = 0, managed = 0;
  Location location;
  void *answers[] = {&type, &managed, &location.device, static_cast<void *>(&location.context)};
  const Result result = pointer_attributes(4, attributes, answers, address);
  const bool driver_is_idle = result == not_initialized || result == deinitialized ||
                              result == stub_library || result == no_device;
  if (driver_is_idle || !succeeded(result, "asking where an argument lies", failure) || type == 0)
    return {};
  if (managed)
    location.memory = Memory::managed;
  else
    location.memory = type == host_memory_type ? Memory::pinned : Memory::device;
  return location;
}

bool Driver::succeeded(Result result, const char *action, Failure &failure) const {
  if (result == success)
    return true;
  const char *cause = nullptr;
  error_string(result, &cause);
  failure.set("%s failed: %s (CUDA error %u)", action, cause ? cause : "unknown cause", result);
  return false;
}

} // namespace mgpu::cuda
