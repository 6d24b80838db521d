#include "backends/runtimes.hpp"
#include "commit.hpp"
#include "frontends/settings.hpp"
#include "tools/info/report.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace mgpu::info {
namespace {

const std::vector<std::string> &built_targets() {
  static const std::vector<std::string> targets{MGPU_BUILT_TARGETS};
  return targets;
}

// Each returns what it found of its runtime.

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

// The bitcode that a link for the GPU's own architecture takes.
Json image_in_kernels(const GpuDescription &gpu) {
  const std::string_view architecture = gpu.architecture;
  if (std::ranges::count(built_targets(), architecture) > 0)
    return architecture;
  const auto same_vendor = [&](const auto &target) { return target[0] == architecture[0]; };
  return std::ranges::any_of(built_targets(), same_vendor) ? Json("generic") : Json();
}

Json describe(const GpuDescription &gpu) {
  return {{"vendor", gpu.vendor == Vendor::amd ? "amd" : "nvidia"},
          {"number", gpu.number},
          {"name", gpu.name},
          {"architecture", gpu.architecture},
          {"processors", gpu.processors},
          {"kernel_image", image_in_kernels(gpu)},
          {"host_call_image", gpu.has_image ? Json(gpu_names[int(gpu.image)]) : Json()}};
}

} // namespace

Survey survey() {
  Survey found{{{"version", MGPU_VERSION},
                {"commit", MGPU_COMMIT},
                {"targets", built_targets()},
                {"backends", backend_names},
                {"settings", Json::object()},
                {"runtimes", Json::object()},
                {"gpus", Json::array()},
                {"problems", Json::array()}},
               {}};
  Json &report = found.report;
  for (const char *variable : setting_variables)
    if (const char *value = getenv(variable))
      report["settings"][variable] = value;
  if (const Failure &failure = Settings::get().failure)
    report["problems"].push_back(failure.text());
  report["runtimes"]["amd"] = start_amd(found.gpus);
  report["runtimes"]["nvidia"] = start_nvidia(found.gpus);
  for (const GpuDescription &gpu : found.gpus)
    report["gpus"].push_back(describe(gpu));
  return found;
}

} // namespace mgpu::info
