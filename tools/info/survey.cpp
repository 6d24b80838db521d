#include "backends/runtime/tuning_table.hpp"
#include "commit.hpp"
#include "frontends/host/settings.hpp"
#include "tools/gpus.hpp"
#include "tools/info/report.hpp"

#include <algorithm>

namespace mgpu::info {
namespace {

const std::vector<std::string> &built_targets() {
  static const std::vector<std::string> targets{MGPU_BUILT_TARGETS};
  return targets;
}

// The bitcode that a link for the GPU's own architecture takes.
Json image_in_kernels(const GpuDescription &gpu) {
  const std::string_view architecture = gpu.architecture;
  if (std::ranges::count(built_targets(), architecture) > 0)
    return architecture;
  const auto same_vendor = [&](const auto &target) { return target[0] == architecture[0]; };
  return std::ranges::any_of(built_targets(), same_vendor) ? Json("generic") : Json();
}

Json tuning_of(const GpuDescription &gpu) {
  const std::string path = TuningTable::path_for(gpu).text();
  const TuningTable table(path.c_str(), gpu);
  if (table.state == TuningTable::State::absent)
    return {};
  return table.problem ? "none, since " + path + " " + table.problem.text() : path;
}

Json describe(const GpuDescription &gpu) {
  return {{"vendor", gpu.vendor == Vendor::amd ? "amd" : "nvidia"},
          {"number", gpu.number},
          {"name", gpu.name},
          {"architecture", gpu.architecture},
          {"processors", gpu.processors},
          {"kernel_image", image_in_kernels(gpu)},
          {"host_call_image", gpu.target ? Json(gpu.target->name) : Json()},
          {"tuning", tuning_of(gpu)}};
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
  report["runtimes"]["amd"] = tools::start_amd(found.gpus);
  report["runtimes"]["nvidia"] = tools::start_nvidia(found.gpus);
  for (const GpuDescription &gpu : found.gpus)
    report["gpus"].push_back(describe(gpu));
  return found;
}

} // namespace mgpu::info
