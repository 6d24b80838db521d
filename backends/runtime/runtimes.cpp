#include "backends/runtime/runtimes.hpp"

#include "backends/amdgpu/runtime/kernel_messages.hpp"
#include "backends/runtime/system/clock.hpp"
#include "backends/runtime/system/exit.hpp"

namespace mgpu {
namespace {

// A look takes the loader's lock, which threads that make small calls would fight over. No runtime
// loads, starts and allocates memory in so short a time: that takes many milliseconds.
constexpr uint64_t ticks_between_looks = 100'000;
// At hidden runtimes, a look also asks the driver, which would add 5% to a loop of small calls.
constexpr uint64_t ticks_between_hidden_looks = 1'000'000;

thread_local uint64_t ticks_at_last_look;
uint64_t libraries_at_last_look;
uint64_t libraries_when_hidden; // 0 unless the runtimes are hidden
const cuda::Driver *loaded_cuda;
const hip::Runtime *loaded_hip;
hsa::Runtime *loaded_hsa;

template <class T> T *current(T *&slot) { return __atomic_load_n(&slot, __ATOMIC_ACQUIRE); }

template <class Runtime> Runtime *resolve_if_loaded(const char *file) {
  static Runtime runtime;
  Handle library = loaded_library(file);
  if (library)
    runtime.resolve(library);
  return library ? &runtime : nullptr;
}

// GPU code comes in a new library, or is CUDA's static runtime, which takes a primary context.
bool shows_gpu_code(uint64_t libraries, uint64_t earlier_libraries) {
  const cuda::Driver *cuda = current(loaded_cuda);
  return libraries != earlier_libraries || (cuda && cuda->has_primary_context());
}

void look_for_runtimes() {
  const uint64_t hidden = __atomic_load_n(&libraries_when_hidden, __ATOMIC_RELAXED);
  const uint64_t libraries = libraries_ever_loaded();
  if (hidden != 0 && shows_gpu_code(libraries, hidden))
    __atomic_store_n(&libraries_when_hidden, 0, __ATOMIC_RELAXED);
  if (libraries == __atomic_load_n(&libraries_at_last_look, __ATOMIC_ACQUIRE))
    return;
  cached(loaded_cuda, [] { return resolve_if_loaded<cuda::Driver>(cuda::library_file); });
  cached(loaded_hsa, [] { return resolve_if_loaded<hsa::Runtime>(hsa::library_file); });
  cached(loaded_hip, [] { return resolve_if_loaded<hip::Runtime>(hip::library_file); });
  __atomic_store_n(&libraries_at_last_look, libraries, __ATOMIC_RELEASE);
}

// OpenMP and HIP register their code earlier, so they unload it after the messages are printed.
[[gnu::constructor]] void start() { hsa::watch_kernel_messages(); }

} // namespace

Runtimes::Runtimes() {
  const auto are_hidden = [] {
    return __atomic_load_n(&libraries_when_hidden, __ATOMIC_RELAXED) != 0;
  };
  const uint64_t interval = are_hidden() ? ticks_between_hidden_looks : ticks_between_looks;
  if (const uint64_t now = ticks_now(); now - ticks_at_last_look >= interval) {
    look_for_runtimes();
    ticks_at_last_look = now;
  }
  if (!are_hidden())
    take_loaded();
}

void Runtimes::hide() {
  if (const uint64_t libraries = libraries_ever_loaded(); !shows_gpu_code(libraries, libraries))
    __atomic_store_n(&libraries_when_hidden, libraries, __ATOMIC_RELAXED);
}

Runtimes Runtimes::all() {
  look_for_runtimes();
  Runtimes runtimes;
  runtimes.take_loaded();
  return runtimes;
}

bool Runtimes::is_any_loaded() {
  look_for_runtimes();
  return current(loaded_cuda) || current(loaded_hsa) || current(loaded_hip);
}

void Runtimes::take_loaded() {
  cuda_ = current(loaded_cuda);
  hip_ = current(loaded_hip);
  hsa::Runtime *hsa = current(loaded_hsa);
  hsa_ = hsa && hsa->has_started_with_gpus() ? hsa : nullptr;
}

Location Runtimes::locate(const void *address, Failure &failure) const {
  const Location by_cuda = cuda_ ? cuda_->locate(address, failure) : Location{};
  const bool is_settled = !hsa_ || by_cuda.memory != Memory::pageable;
  const Location at = is_settled ? by_cuda : hip::locate(*hsa_, hip_, address, failure);
  if (at.memory == Memory::pageable && is_exiting() && !is_readable(address))
    failure.set("the program is exiting, and its GPU memory is gone");
  return at;
}

AddressRange Runtimes::range_around(const void *address, const Location &at,
                                    Failure &failure) const {
  constexpr uintptr_t page = 4096; // which is never part host memory and part a GPU's
  if (at.memory == Memory::pageable)
    return {uintptr_t(address) & -page, page};
  return at.vendor == Vendor::nvidia ? cuda_->allocation_at(address, failure) : at.allocation;
}

HostAccess Runtimes::host_access() const {
  if (!hsa_ || !hsa_->gpus_reach_host_memory)
    return HostAccess::none;
  return hsa_->gpus[0].integrated ? HostAccess::same_memory : HostAccess::over_the_bus;
}

} // namespace mgpu
