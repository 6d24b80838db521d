// Tuning knobs: the thresholds at which launch plans change their method. mgpu-tune measures them
// for a GPU.
#pragma once

#include "backends/core/scalar.hpp"

namespace mgpu {

// backends/runtime/tuning_table.hpp has their names and values.
enum class Knob : uint8_t {
  small_tile_speed,
  split_depth,
  panel_cache,
  gemm_thread_order,
  gemm_wave_order,
  batch_thread_order,
  batch_wave_order
};
constexpr int knob_count = int(Knob::batch_wave_order) + 1;

struct Tuning {
  int values[precision_count][knob_count]; // 0 leaves the choice to the plan
};
constexpr Tuning untuned = {};

} // namespace mgpu
