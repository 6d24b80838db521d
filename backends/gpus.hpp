// The GPUs that whole-GPU kernels are built for, and their tile sizes. Device code reads its own
// row at compile time; launch plans read the row of the GPU at hand.
#pragma once

#include "backends/language.hpp"

namespace mgpu {

enum class Gpu : uint8_t { gfx90a, gfx942, gfx1100, sm_80, sm_90, nvptx };
constexpr int gpu_count = int(Gpu::nvptx) + 1;

// One block computes rows x cols of C, from slabs `depth` deep, `stages` of them in flight.
struct GemmTiles {
  int rows, cols, depth, stages, waves_down, waves_across;
};

struct GpuTraits {
  int wave_size;
  GemmTiles large, small;
  GemmTiles large_complex, small_complex;
};

constexpr GpuTraits traits_of(Gpu gpu) {
  switch (gpu) {
  case Gpu::gfx90a: // 64 KiB of LDS
  case Gpu::gfx942:
    return {64,
            {128, 128, 8, 2, 2, 2},
            {64, 64, 8, 2, 2, 2},
            {64, 64, 8, 2, 2, 2},
            {32, 32, 8, 2, 2, 2}};
  case Gpu::gfx1100:
  case Gpu::nvptx: // any NVIDIA GPU, so 48 KiB
    return {32,
            {128, 64, 8, 2, 4, 2},
            {32, 32, 8, 2, 2, 2},
            {64, 64, 8, 2, 4, 2},
            {32, 32, 8, 2, 2, 2}};
  case Gpu::sm_80: // also runs on sm_86 and sm_89, which have 99 KiB
    return {32,
            {128, 64, 16, 3, 2, 2},
            {64, 64, 16, 3, 2, 2},
            {64, 64, 8, 3, 2, 2},
            {32, 32, 8, 3, 2, 2}};
  case Gpu::sm_90:
    return {32,
            {128, 128, 16, 4, 2, 4},
            {64, 64, 16, 3, 2, 2},
            {128, 64, 8, 4, 4, 2},
            {32, 32, 8, 4, 2, 2}};
  }
  __builtin_unreachable();
}

} // namespace mgpu
