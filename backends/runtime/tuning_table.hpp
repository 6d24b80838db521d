// The file in which mgpu-tune leaves a GPU's tuning. docs/tuning.md has the format.
#pragma once

#include "backends/core/tuning.hpp"
#include "backends/runtime/vendor_ranges.hpp"

namespace mgpu {

struct GpuDescription;

struct KnobChoices {
  const char *name;
  int values[5]; // those that mgpu-tune tries. A table may have any between the first and the last.
};
constexpr KnobChoices knob_choices[knob_count] = {
    {"small_tile_speed", {40, 60, 80, 100, 150}}, {"split_depth", {128, 256, 512, 1024, 4096}},
    {"panel_cache", {16, 64, 128, 256, 1024}},    {"gemm_thread_order", {2, 4, 8, 12, 24}},
    {"gemm_wave_order", {8, 16, 32, 48, 96}},     {"batch_thread_order", {1, 4, 8, 12, 24}},
    {"batch_wave_order", {8, 16, 32, 48, 96}}};

// All that a table says.
struct GpuTuning {
  Tuning knobs;
  VendorRanges vendor;
};

struct TuningTable {
  static constexpr const char *signature = "mgpu-tuning";
  static constexpr int version = 2;

  // `foreign` is for a file that is no table, and for the table of another GPU.
  enum class State : uint8_t { absent, good, damaged, foreign, newer, unreadable };

  // The one that host calls use. It is empty if they use none.
  static Text<4096> path_for(const GpuDescription &gpu);
  static Text<192> name_of(const GpuDescription &gpu);

  TuningTable(const char *path, const GpuDescription &gpu);

  State state = State::absent;
  GpuTuning tuning = {}; // empty unless the table is good
  Failure problem;

private:
  State parse(FILE *file, const GpuDescription &gpu);
};

// From the table that host calls use, or else with a message that says what is wrong with that.
GpuTuning tuning_for(const GpuDescription &gpu);

} // namespace mgpu
