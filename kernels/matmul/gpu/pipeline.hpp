// The ring of buffers between the copy engine and the warpgroups. Each thread has its own place.
#pragma once

#include "backends/device/narrow/warpgroups.hpp"

namespace mgpu::matmul_impl {

// A box of the copy engine: 64 lines of 128 bytes.
constexpr int box_bytes = 64 * 128;

class Pipeline {
public:
  static constexpr int most_stages = 16, barrier_bytes = 16 * most_stages;

  __device__ Pipeline(uint32_t buffers, uint32_t barriers, int stages, int stage_bytes)
      : buffers_(buffers), barriers_(barriers), stages_(stages), stage_bytes_(stage_bytes) {}

  // `readers` counts the warps that consume, in the whole cluster.
  __device__ void init(int stage, int readers) const {
    hopper::init_barrier(barriers_ + 16 * stage, 1);
    hopper::init_barrier(barriers_ + 16 * stage + 8, readers);
  }

  __device__ int offset() const { return stage_ * stage_bytes_; }
  __device__ uint32_t buffer() const { return buffers_ + offset(); }
  __device__ uint32_t filled() const { return barriers_ + 16 * stage_; }
  __device__ uint32_t emptied() const { return filled() + 8; }

  __device__ void await_filled() const { hopper::await_phase(filled(), lap_); }
  __device__ void await_emptied() const { hopper::await_phase(emptied(), lap_ ^ 1); }
  __device__ void advance() {
    const bool wraps = ++stage_ == stages_;
    lap_ ^= wraps;
    stage_ = wraps ? 0 : stage_;
  }

private:
  uint32_t buffers_, barriers_;
  int stages_, stage_bytes_, stage_ = 0;
  uint32_t lap_ = 0;
};

} // namespace mgpu::matmul_impl
