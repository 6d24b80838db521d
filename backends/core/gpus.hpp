// The GPUs that whole-GPU kernels are built for.
#pragma once

#include "backends/core/language.hpp"

namespace mgpu {

// nvptx is generic PTX, for any other NVIDIA GPU.
enum class Gpu : uint8_t { gfx908, gfx90a, gfx942, gfx1030, gfx1100, gfx1200, sm_80, sm_90, nvptx };
constexpr int gpu_count = int(Gpu::nvptx) + 1;
constexpr const char *gpu_names[gpu_count] = {"gfx908",  "gfx90a", "gfx942", "gfx1030", "gfx1100",
                                              "gfx1200", "sm_80",  "sm_90",  "nvptx"};

constexpr bool is_amd(Gpu gpu) { return gpu < Gpu::sm_80; }

} // namespace mgpu
