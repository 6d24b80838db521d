// The tile sizes of whole-GPU kernels. Device code reads its own row at compile time; launch plans
// read the row of the GPU at hand.
#pragma once

#include "backends/core/gpus.hpp"

namespace mgpu {

// gemm's block tile: a block computes rows x cols of C. It loads A and B in slabs of `depth` along
// K, through a pipeline of `stages` buffers. Its waves form a waves_down x waves_across grid.
struct GemmTiles {
  int rows, cols, depth, stages, waves_down, waves_across;
  // Single precision is widened, for a GPU whose double-precision matrix instruction is faster
  // than its single-precision multiply-adds.
  bool sums_in_double = false;
  // For a kernel with other work, which the faster copies of unaligned operands would make spill.
  bool spares_registers = false;
};
struct TileChoice {
  GemmTiles large, small;
};

struct GpuTraits {
  int wave_size;
  TileChoice real_single, real_double, complex;
};

// The AMD rows fit the LDS, spill nothing, and give each SIMD two waves or more.
constexpr GpuTraits traits_of(Gpu gpu) {
  switch (gpu) {
  case Gpu::gfx900: // has no MFMA
    return {64,
            {{64, 64, 8, 2, 2, 2}, {32, 32, 8, 2, 2, 2}},
            {{64, 64, 8, 2, 2, 2}, {32, 32, 8, 2, 2, 2}},
            {{64, 64, 8, 2, 4, 2}, {32, 32, 8, 2, 2, 2}}};
  case Gpu::gfx908: // has no MFMA for double, so those accumulators need VGPRs
    return {64,
            {{128, 64, 8, 2, 2, 2}, {64, 64, 16, 2, 2, 2}},
            {{64, 64, 8, 2, 2, 2}, {32, 32, 8, 2, 2, 2}},
            {{64, 64, 8, 2, 4, 2}, {32, 32, 8, 2, 2, 2}}};
  case Gpu::gfx90a:
  case Gpu::gfx942:
    return {64,
            {{128, 128, 16, 2, 4, 2}, {64, 64, 16, 2, 2, 2}},
            {{128, 128, 8, 2, 4, 2}, {64, 64, 8, 2, 2, 2}},
            {{64, 64, 8, 2, 4, 2}, {32, 32, 8, 2, 2, 2}}};
  case Gpu::gfx950: // in its 160 KiB, all slabs can be 16 deep, which saves barriers
    return {64,
            {{128, 128, 16, 2, 4, 2}, {64, 64, 16, 2, 2, 2}},
            {{128, 128, 16, 2, 4, 2}, {64, 64, 16, 2, 2, 2}},
            {{64, 64, 16, 2, 4, 2}, {32, 32, 16, 2, 2, 2}}};
  case Gpu::gfx1030:
    return {32,
            {{128, 128, 8, 2, 2, 4}, {64, 32, 8, 2, 2, 2}},
            {{64, 64, 8, 2, 2, 4}, {32, 32, 8, 2, 2, 2}},
            {{64, 32, 8, 2, 4, 2}, {32, 32, 8, 2, 2, 2}}};
  case Gpu::nvptx: // 48 KiB of shared memory
    return {32,
            {{128, 64, 8, 2, 4, 2}, {32, 32, 8, 2, 2, 2}},
            {{128, 64, 8, 2, 4, 2}, {32, 32, 8, 2, 2, 2}},
            {{64, 64, 8, 2, 4, 2}, {32, 32, 8, 2, 2, 2}}};
  case Gpu::sm_80: // also runs on sm_86, sm_89 and sm_120, which have 99 KiB
    return {32,
            {{128, 64, 16, 3, 2, 2}, {64, 64, 16, 3, 2, 2}},
            {{128, 64, 16, 3, 2, 2}, {64, 64, 16, 3, 2, 2}},
            {{64, 64, 8, 3, 2, 2}, {32, 32, 8, 3, 2, 2}}};
  case Gpu::sm_90:
    return {32,
            {{128, 128, 32, 4, 2, 4, true}, {64, 64, 32, 3, 2, 2, true}},
            {{128, 128, 16, 4, 2, 4}, {64, 64, 16, 3, 2, 2}},
            {{128, 64, 16, 4, 4, 2, true}, {32, 32, 16, 3, 2, 2, true}}};
  }
  __builtin_unreachable();
}

} // namespace mgpu
