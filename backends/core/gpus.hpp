// The families of GPUs, whose members have the same tile sizes and matrix instructions. Kernels and
// launch plans know only these. backends/runtime/gpu_targets.hpp has the members.
#pragma once

#include "backends/core/language.hpp"

namespace mgpu {

// Each is named after its first member. nvptx is generic PTX, for any other NVIDIA GPU.
enum class Gpu : uint8_t { gfx900, gfx908, gfx90a, gfx942, gfx950, gfx1030, sm_80, sm_90, nvptx };
constexpr int gpu_count = int(Gpu::nvptx) + 1;

constexpr bool is_amd(Gpu gpu) { return gpu < Gpu::sm_80; }

} // namespace mgpu
