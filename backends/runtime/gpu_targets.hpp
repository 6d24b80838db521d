// The table of GPUs: the values of MGPU_TARGETS, for each of which the build makes code objects.
// cmake/Targets.cmake and scripts/resources read its rows too.
#pragma once

#include "backends/core/gpus.hpp"
#include "backends/core/matrix_cores.hpp"

namespace mgpu {

enum class Built : uint8_t { by_default, on_request };

// NOLINTNEXTLINE(clang-analyzer-optin.performance.Padding): the order is the one that reads well
struct GpuTarget {
  const char *name; // LLVM's
  Gpu family;
  MatrixCores cores;
  int least_llvm; // that makes right code for it
  Built built;
  const char *serves; // a shell pattern of the architectures that run its code
};

// A GPU takes the first row that serves it and is built. AMD's generic code needs ROCm 6.4.
// LLVM 19 omits the waits for gfx12's hazards (llvm-project 100067, 118750).
// nvptx comes with any sm_ target.
constexpr GpuTarget gpu_targets[] = {
    {"gfx908", Gpu::gfx908, MatrixCores::cdna1, 19, Built::on_request, "gfx908"},
    {"gfx90a", Gpu::gfx90a, MatrixCores::cdna2, 19, Built::by_default, "gfx90a"},
    {"gfx942", Gpu::gfx942, MatrixCores::cdna3, 19, Built::by_default, "gfx942"},
    {"gfx950", Gpu::gfx950, MatrixCores::cdna4, 20, Built::by_default, "gfx950"},
    {"gfx9-generic", Gpu::gfx900, MatrixCores::none, 19, Built::by_default, "gfx90[02469c]"},
    {"gfx1030", Gpu::gfx1030, MatrixCores::none, 19, Built::on_request, "gfx1030"},
    {"gfx10-3-generic", Gpu::gfx1030, MatrixCores::none, 19, Built::by_default, "gfx103[0-6]"},
    {"gfx1100", Gpu::gfx1030, MatrixCores::rdna3, 19, Built::by_default, "gfx1100"},
    {"gfx1101", Gpu::gfx1030, MatrixCores::rdna3, 19, Built::on_request, "gfx1101"},
    {"gfx1102", Gpu::gfx1030, MatrixCores::rdna3, 19, Built::on_request, "gfx1102"},
    {"gfx1150", Gpu::gfx1030, MatrixCores::rdna3, 19, Built::on_request, "gfx1150"},
    {"gfx1151", Gpu::gfx1030, MatrixCores::rdna3, 19, Built::on_request, "gfx1151"},
    {"gfx11-generic", Gpu::gfx1030, MatrixCores::rdna3, 19, Built::by_default, "gfx11[05][0-3]"},
    {"gfx1200", Gpu::gfx1030, MatrixCores::rdna4, 21, Built::on_request, "gfx1200"},
    {"gfx1201", Gpu::gfx1030, MatrixCores::rdna4, 21, Built::on_request, "gfx1201"},
    {"gfx12-generic", Gpu::gfx1030, MatrixCores::rdna4, 21, Built::by_default, "gfx120[01]"},
    {"gfx1250", Gpu::gfx1030, MatrixCores::none, 22, Built::by_default, "gfx1250"},
    {"gfx1251", Gpu::gfx1030, MatrixCores::none, 22, Built::by_default, "gfx1251"},
    {"sm_80", Gpu::sm_80, MatrixCores::ampere, 19, Built::by_default, "sm_8?"},
    {"sm_90", Gpu::sm_90, MatrixCores::hopper, 19, Built::by_default, "sm_9?"},
    {"sm_100", Gpu::sm_80, MatrixCores::ampere, 19, Built::on_request, "sm_10[03]"},
    {"sm_120", Gpu::sm_80, MatrixCores::ampere, 19, Built::on_request, "sm_12?"},
    {"nvptx", Gpu::nvptx, MatrixCores::ampere, 19, Built::on_request, "sm_[1789]?*"}};

// The names of those that are built, and then null. The build generates the definition.
extern const char *const built_gpu_targets[];

// Null if no built target serves the architecture.
const GpuTarget *gpu_target_for(const char *architecture);

// Of the GPU itself, whichever target serves it.
MatrixCores matrix_cores_of(const char *architecture);

} // namespace mgpu
