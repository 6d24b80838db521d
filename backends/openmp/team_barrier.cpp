// The barrier of a team that may be only the first threads of its block. OpenMP's own barrier does
// not serve: it waits for the whole block once the optimiser has made a kernel SPMD, and on AMD it
// has its fences the wrong way round.
#include "backends/device/target.hpp"

namespace mgpu::target {
namespace {

// Nobody initialises the flags, so the value is one that shared memory does not hold by chance.
// Each barrier leaves them 0.
constexpr uint64_t arrived = 0x9e37'79b9'7f4a'7c15;

// A software barrier. Each wave but the first raises its flag and spins. Lanes of the first wave
// watch one flag each, and lower them once all are raised.
void barrier_by_flags(int rank, int size) {
  const int shift = wave_size() == 64 ? 6 : 5; // AMD would emit a real division by wave_size()
  const int wave = rank >> shift, lane = rank - (wave << shift);
  const int lanes = min(wave_size(), size - (wave << shift));
  const bool raises = wave > 0 && lane == 0;
  const bool watches = wave == 0 && lane > 0 && lane << shift < size;
  volatile __shared__ uint64_t &flag = mgpu_arena.arrivals[watches ? lane : wave];
  block_fence();
  wave_barrier(lanes);
  if (raises)
    flag = arrived;
  if (raises || watches)
    while ((flag == arrived) == raises) {
    }
  wave_barrier(lanes);
  block_fence();
  if (watches)
    flag = 0;
}

} // namespace

extern "C" MGPU_WEAK MGPU_LINK_INLINE void mgpu_team_barrier(int rank, int size) {
  // The link folds the first test in HIP and CUDA kernels, and the second in OpenMP's.
  if (size == block_size() || size == block_width())
    block_barrier();
  else if (size % wave_size() != 0 || !try_barrier_of_waves(size))
    barrier_by_flags(rank, size);
}

} // namespace mgpu::target
