#include "backends/runtime/tuning_table.hpp"
#include "tools/gpus.hpp"
#include "tools/tune/tune.hpp"

#include <fmt/core.h>

#include <set>
#include <unistd.h>

namespace {

using namespace mgpu;

constexpr const char *usage = R"(usage: mgpu-tune [--benchmark] [--help]

Times the built-in variants of host calls on each model of GPU, and the vendor's library if it finds
that, and writes a table of the best. Host calls read it from ~/.config/mgpu, or from the file that
MGPU_TUNING names.
  --benchmark  print the times of mgpu and of the vendor's library, and write nothing

Exits with 1 if it fails or results differ, and with 3 if it finds no GPU. The old table then stays.
)";

enum Status : int { fine = 0, failed = 1, bad_usage = 2, no_gpu = 3 };

void draw_bar(double done, const std::string &trial) {
  constexpr int width = 40;
  // Also where stderr goes to a file, as under mgpu-report.
  static FILE *const terminal = isatty(STDERR_FILENO) ? stderr : fopen("/dev/tty", "we");
  if (!terminal)
    return;
  fmt::print(terminal, "\r[{:<{}}] {:3.0f}% {:22}{}", std::string(size_t(done * width), '#'), width,
             100 * done, trial, done < 1 ? "" : "\n");
  fflush(terminal);
}

void announce(const char *work, const GpuDescription &gpu) {
  fmt::print("{} GPU {}: {} ({})\n", work, gpu.number, gpu.name, gpu.architecture);
  fflush(stdout);
}

void tune_one(const GpuDescription &gpu) {
  const tune::Destination destination(gpu);
  announce("Tuning", gpu);
  const Tuning knobs = tune::measure(gpu, draw_bar);
  const VendorRanges ranges = tune::where_vendor_wins(tune::race(gpu, &knobs, true, draw_bar));
  const std::string table = destination.write({knobs, ranges});
  fmt::print("Wrote {}:\n{}", destination.path().string(), table);
}

void benchmark_one(const GpuDescription &gpu) {
  announce("Timing", gpu);
  const std::vector<tune::Race> races = tune::race(gpu, nullptr, false, draw_bar);
  fmt::print("{:14}{:>9}{:>10}{:>12}{:>12}{:>7}\n", "routine", "size", "problems", "mgpu ms",
             "vendor ms", "ratio");
  for (const tune::Race &race : races) {
    fmt::print("{:14}{:9}{:10}{:12.3f}", race.routine, race.size, race.count,
               1e3 * race.native_seconds);
    if (race.vendor_seconds > 0)
      fmt::print("{:12.3f}{:7.2f}", 1e3 * race.vendor_seconds,
                 race.vendor_seconds / race.native_seconds);
    fmt::print("{}\n", race.agree ? "" : "  THE RESULTS DIFFER");
  }
  fmt::print(
      "A ratio is the vendor's time over mgpu's. There is none where its library is missing, "
      "or lacks the routine.\n");
  if (!std::ranges::all_of(races, &tune::Race::agree))
    throw std::runtime_error("some results differ from the vendor's");
}

Status for_each_model(void (*work)(const GpuDescription &)) {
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
      if (models.insert(TuningTable::name_of(gpu).text()).second)
        work(gpu);
    } catch (const std::exception &error) {
      fmt::print(stderr, "mgpu-tune: GPU {}: {}\n", gpu.number, error.what());
      status = failed;
    }
  return status;
}

} // namespace

int main(int argc, char **argv) try {
  if (argc == 1)
    return for_each_model(tune_one);
  const std::string_view option = argv[argc - 1];
  if (argc == 2 && option == "--benchmark")
    return for_each_model(benchmark_one);
  if (option != "--help" && option != "-h") {
    fmt::print(stderr, "mgpu-tune: unknown option '{}'\n{}", option, usage);
    return bad_usage;
  }
  fmt::print("{}", usage);
  return fine;
} catch (const std::exception &error) {
  fprintf(stderr, "mgpu-tune: %s\n", error.what());
  return failed;
}
