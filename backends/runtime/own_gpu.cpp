#include "backends/runtime/own_gpu.hpp"

#include <limits.h>
#include <stdlib.h>

namespace mgpu {
namespace {

// Slurm's is last: in a batch job, all ranks that mpirun starts inherit one value of it.
constexpr const char *rank_variables[] = {"OMPI_COMM_WORLD_LOCAL_RANK",
                                          "MV2_COMM_WORLD_LOCAL_RANK",
                                          "MPI_LOCALRANKID",
                                          "PALS_LOCAL_RANKID",
                                          "PMI_LOCAL_RANK",
                                          "FLUX_TASK_LOCAL_ID",
                                          "SLURM_LOCALID"};

// The number of the rank's GPU among those that are usable.
template <class IsUsable> int take_turns(int rank, int gpus, IsUsable is_usable, Failure &failure) {
  int usable[max_devices], count = 0;
  for (int number = 0; number < min(gpus, max_devices); ++number)
    if (is_usable(number))
      usable[count++] = number;
  if (count == 0)
    failure.set("of %d visible GPUs, none has code in this build of mgpu", gpus);
  return count > 0 ? usable[rank % count] : 0;
}

Location open_nvidia(int rank, Failure &failure) {
  if (!open_library(cuda::library_file, {1}, nullptr, failure)) {
    failure = {};
    failure.set("%s.1 does not open", cuda::library_file);
    return {};
  }
  const cuda::Driver *driver = Runtimes::all().cuda();
  if (!driver || driver->missing_symbol) {
    failure.set("the CUDA driver is older than CUDA 12");
    return {};
  }
  constexpr const char *action = "starting the CUDA driver";
  int gpus = 0;
  if (!driver->succeeded(driver->start(0), action, failure) ||
      !driver->succeeded(driver->device_count(&gpus), action, failure))
    return {};
  const auto has_code = [&](int number) { return driver->describe(number, failure).target; };
  Location gpu{Memory::device, take_turns(rank, gpus, has_code, failure), Vendor::nvidia};
  // The primary context is left to the program, which may set its flags or reset it.
  if (Handle popped = nullptr;
      !failure &&
      driver->succeeded(driver->create_context(&gpu.context, cuda::sleeps_in_waits, gpu.device),
                        "opening the GPU", failure))
    driver->pop_context(&popped);
  return gpu;
}

Location open_amd(int rank, Failure &failure) {
  Handle library = open_library(hsa::library_file, {1}, nullptr, failure);
  if (!library) {
    failure = {};
    failure.set("%s.1 does not open", hsa::library_file);
    return {};
  }
  const auto start = reinterpret_cast<hsa::Result (*)()>(dlsym(library, "hsa_init"));
  const hsa::Runtime *hsa = start && start() == hsa::success ? Runtimes::all().hsa() : nullptr;
  if (!hsa) {
    failure.set("the HSA runtime finds no GPU");
    return {};
  }
  const hip::Runtime *hip = hip::Runtime::open(*hsa, failure);
  if (!hip)
    return {};
  const auto is_usable = [&](int number) {
    return hsa->gpus[number].description.target && hip->ordinal_of(hsa->gpus[number]) >= 0;
  };
  return {Memory::device, take_turns(rank, hsa->gpu_total, is_usable, failure), Vendor::amd};
}

} // namespace

int local_rank(Failure &failure) {
  for (const char *variable : rank_variables)
    if (const char *value = getenv(variable); value && *value) {
      char *end = nullptr;
      const long rank = strtol(value, &end, 10);
      if (*end == '\0' && 0 <= rank && rank <= INT_MAX)
        return int(rank);
      failure.set("%s is '%.40s', which is no rank", variable, value);
      break;
    }
  return 0;
}

Location open_gpu_of_rank(int rank, Failure &failure) {
  Failure of_nvidia, of_amd;
  if (const Location gpu = open_nvidia(rank, of_nvidia); !of_nvidia)
    return gpu;
  if (const Location gpu = open_amd(rank, of_amd); !of_amd)
    return gpu;
  failure.set("%s, and %s", of_nvidia.text(), of_amd.text());
  return {};
}

} // namespace mgpu
