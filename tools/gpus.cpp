#include "tools/gpus.hpp"

#include "backends/runtime/runtimes.hpp"

#include <fmt/core.h>

namespace mgpu::tools {

std::string start_amd(std::vector<GpuDescription> &gpus) {
  Failure failure;
  Handle library = open_library(hsa::library_file, {1}, nullptr, failure);
  if (!library)
    return fmt::format("{}.1 is not on the library path", hsa::library_file);
  const auto start = reinterpret_cast<hsa::Result (*)()>(dlsym(library, "hsa_init"));
  if (const unsigned result = start ? start() : ~0U)
    return fmt::format("the HSA runtime does not start (error {:#x})", result);
  const hsa::Runtime *hsa = Runtimes().hsa();
  if (!hsa)
    return "the HSA runtime finds no GPU";
  for (int number = 0; number < hsa->gpu_total; ++number)
    gpus.push_back(hsa->gpus[number].description);
  const hip::Runtime *hip = hip::Runtime::open(*hsa, failure);
  int version = 0;
  if (!hip || !hip->succeeded(hip->version(&version), "asking HIP's version", failure))
    return failure.text();
  constexpr const char *access[] = {"", ", GPUs reach host memory", ", GPUs share host memory"};
  return fmt::format("HIP {}.{}{}", version / 10'000'000, version / 100'000 % 100,
                     access[int(Runtimes().host_access())]);
}

std::string start_nvidia(std::vector<GpuDescription> &gpus) {
  Failure failure;
  Handle library = open_library(cuda::library_file, {1}, nullptr, failure);
  if (!library)
    return fmt::format("{}.1 is not on the library path", cuda::library_file);
  cuda::Driver driver = {};
  driver.resolve(library);
  if (driver.missing_symbol)
    return "the CUDA driver is older than CUDA 12";
  int version = 0, count = 0;
  if (driver.succeeded(driver.start(0), "starting the CUDA driver", failure)) {
    driver.version(&version);
    driver.device_count(&count);
  }
  for (int number = 0; number < count; ++number)
    gpus.push_back(driver.describe(number, failure));
  return failure ? failure.text() : fmt::format("CUDA {}.{}", version / 1000, version / 10 % 100);
}

} // namespace mgpu::tools
