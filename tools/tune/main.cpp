#include "backends/runtime/tuning_table.hpp"
#include "tools/gpus.hpp"
#include "tools/tune/tune.hpp"

#include <fmt/core.h>

#include <set>
#include <unistd.h>

namespace {

using namespace mgpu;

constexpr const char *usage = R"(usage: mgpu-tune [--help]

Times the built-in variants of host calls on each model of GPU, and writes a table of the best.
Host calls read it from ~/.config/mgpu, or from the file that MGPU_TUNING names.

Exits with 1 if it fails, and with 3 if it finds no GPU. The old table then stays.
)";

enum Status : int { fine = 0, failed = 1, bad_usage = 2, no_gpu = 3 };

void draw_bar(double done, char precision, Knob knob) {
  constexpr int width = 40;
  if (isatty(STDERR_FILENO))
    fmt::print(stderr, "\r[{:<{}}] {:3.0f}% {} {:20}{}", std::string(size_t(done * width), '#'),
               width, 100 * done, precision, knob_choices[int(knob)].name, done < 1 ? "" : "\n");
}

Status tune_all() {
  std::vector<GpuDescription> gpus;
  const std::string amd = tools::start_amd(gpus), nvidia = tools::start_nvidia(gpus);
  if (gpus.empty()) {
    fmt::print(stderr, "mgpu-tune: no GPU found\nAMD: {}\nNVIDIA: {}\n", amd, nvidia);
    return no_gpu;
  }
  Status status = fine;
  std::set<std::string> models;
  for (const GpuDescription &gpu : gpus)
    try {
      if (!models.insert(TuningTable::name_of(gpu).text()).second)
        continue;
      const tune::Destination destination(gpu);
      fmt::print("Tuning GPU {}: {} ({})\n", gpu.number, gpu.name, gpu.architecture);
      fflush(stdout);
      const std::string table = destination.write(tune::measure(gpu, draw_bar));
      fmt::print("Wrote {}:\n{}", destination.path().string(), table);
    } catch (const std::exception &error) {
      fmt::print(stderr, "mgpu-tune: GPU {}: {}\n", gpu.number, error.what());
      status = failed;
    }
  return status;
}

} // namespace

int main(int argc, char **argv) try {
  if (argc == 1)
    return tune_all();
  if (const std::string_view option = argv[1]; option != "--help" && option != "-h") {
    fmt::print(stderr, "mgpu-tune: unknown option '{}'\n{}", option, usage);
    return bad_usage;
  }
  fmt::print("{}", usage);
  return fine;
} catch (const std::exception &error) {
  fprintf(stderr, "mgpu-tune: %s\n", error.what());
  return failed;
}
