// A launch plan's allocations, as a stack in one block. The dry run finds the block's size.
#pragma once

#include "backends/core/language.hpp"

namespace mgpu {

class PlannedWorkspace {
public:
  static constexpr size_t alignment = 256;
  static size_t aligned(size_t bytes) { return divide_up(bytes, alignment) * alignment; }

  void start_dry_run() { start(Phase::dry_run, alignment, false); } // any address but null
  void start_launches(void *block, bool is_scratch) {
    start(Phase::launches, uintptr_t(block), is_scratch);
  }
  // Returns the block.
  void *end_plan() {
    phase_ = Phase::no_plan;
    return reinterpret_cast<void *>(block_);
  }

  bool is_planned() const { return phase_ != Phase::no_plan; }
  bool is_dry_run() const { return phase_ == Phase::dry_run; }
  bool is_scratch() const { return is_scratch_; }
  size_t peak() const { return peak_; }
  // A Scratch is zero up to its first use.
  bool next_is_zero() const { return is_planned() && is_scratch_ && used_ == peak_; }

  void *push(size_t bytes) {
    void *memory = reinterpret_cast<void *>(block_ + used_);
    used_ += aligned(bytes);
    peak_ = max(peak_, used_);
    return memory;
  }
  void pop(void *memory) { used_ = uintptr_t(memory) - block_; }

private:
  enum class Phase : uint8_t { no_plan, dry_run, launches };

  void start(Phase phase, uintptr_t block, bool is_scratch) {
    phase_ = phase;
    block_ = block;
    is_scratch_ = is_scratch;
    used_ = peak_ = 0;
  }

  Phase phase_ = Phase::no_plan;
  bool is_scratch_ = false;
  uintptr_t block_ = 0;
  size_t used_ = 0, peak_ = 0;
};

} // namespace mgpu
