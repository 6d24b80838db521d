// The ring of buffers between the copy engine and the warpgroups. Each thread has its own place.
#pragma once

#include "backends/device/narrow/warpgroups.hpp"

namespace mgpu::matmul_impl {

template <int Stages, int StageBytes> class Pipeline {
public:
  static constexpr int bytes = Stages * StageBytes + divide_up(Stages, 8) * 128;

  __device__ explicit Pipeline(uint32_t memory) : memory_(memory) {}

  // `readers` counts the warps that consume, in the whole cluster.
  __device__ void init(int readers) const {
    for (int stage = 0; stage < Stages; ++stage) {
      hopper::init_barrier(barriers(stage), 1);
      hopper::init_barrier(barriers(stage) + 8, readers);
    }
  }

  __device__ int offset() const { return stage_ * StageBytes; }
  __device__ uint32_t buffer() const { return memory_ + offset(); }
  __device__ uint32_t filled() const { return barriers(stage_); }
  __device__ uint32_t emptied() const { return filled() + 8; }

  __device__ void await_filled() const { hopper::await_phase(filled(), lap_); }
  __device__ void await_emptied() const { hopper::await_phase(emptied(), lap_ ^ 1); }
  __device__ void advance() {
    lap_ ^= stage_ == Stages - 1;
    stage_ = stage_ == Stages - 1 ? 0 : stage_ + 1;
  }

private:
  __device__ uint32_t barriers(int stage) const {
    return memory_ + Stages * StageBytes + 16 * stage;
  }

  uint32_t memory_;
  int stage_ = 0;
  uint32_t lap_ = 0;
};

} // namespace mgpu::matmul_impl
