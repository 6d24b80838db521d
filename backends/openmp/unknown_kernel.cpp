// Finds out at run time which threads make a call, in a kernel of KernelKind::unknown.
//
// In a kernel that is not OpenMP's, the team state is uninitialised shared memory, and often holds
// what an earlier OpenMP kernel left there. So the state is only a claim, which is checked against
// the lanes that arrive at the call.
#include "backends/device/target.hpp"

namespace mgpu::target {
namespace {

#define MGPU_NEEDS_PLUGIN                                                                          \
  "a call cannot tell which threads of its kernel make it. Link with the flags of pkg-config"

// LLVM's freeze. In some kernels the optimiser sees that nothing sets the state, and a branch on an
// undefined value would be undefined behaviour.
uint32_t freeze(__attribute__((maybe_undef)) uint32_t value) { return value; }

// Whether the state shows no open parallel region with more than one thread.
bool seems_sequential() {
  const auto &state = mgpu_team_state;
  return freeze(state.active_level) == 0 && freeze(state.level) <= 1 &&
         freeze(state.parallel_threads) == 1;
}

// The number of threads of the parallel region, or 0 if the state shows none.
int claimed_threads() {
  const volatile auto &state = mgpu_team_state;
  const uint32_t is_spmd = freeze(*(volatile __shared__ uint32_t *)&mgpu_is_spmd_mode);
  const uint32_t threads = freeze(state.parallel_threads), width = block_width();
  if (freeze(state.level) != 1 || freeze(state.active_level) != 1 || freeze(state.padding) != 0 ||
      freeze(state.most_active_levels) > 1 || freeze(state.has_thread_states) > 1 ||
      is_spmd != freeze(!state.region) || threads > width || int(width) != block_size())
    return 0;
  return int(threads != 0 ? threads : is_spmd ? width : width - wave_size());
}

int lanes_of_own_wave() { return min(wave_size(), block_size() - (block_rank() & -wave_size())); }

// A block's last wave may have one lane, which has no others to vote with. The other waves publish
// their verdict for it in shared memory, tagged with the launch's number so that it ignores stale
// ones.
class SharedVerdict {
public:
  explicit SharedVerdict(int topic) : word_(mgpu_arena.verdicts[topic]) {}

  void publish(bool fact) const {
    if (block_size() % wave_size() == 1)
      word_ = mark() ^ fact;
  }

  bool await() const {
    for (int polls = 0; polls < 1 << 26; ++polls)
      if (const uint64_t fact = word_ ^ mark(); fact <= 1)
        return fact;
    stop(MGPU_NEEDS_PLUGIN);
    return false;
  }

private:
  static uint64_t mark() { return (launch_number() << 1) ^ 0xd1b5'4a32'd192'ed02; }

  volatile __shared__ uint64_t &word_;
};

enum Topic : uint8_t { block_calls_together, block_repeats_calls };

} // namespace

extern "C" {

MGPU_WEAK MGPU_LINK_INLINE bool mgpu_seems_spmd() { return freeze(mgpu_is_spmd_mode) == 1; }

MGPU_WEAK MGPU_LINK_INLINE TeamPlace mgpu_place_in_unknown_kernel(bool whole_team_calls) {
  mgpu_require_one_runtime();
  const TeamPlace alone = {0, 1}, in_block = {block_rank(), block_size()};
  if (const int threads = claimed_threads()) {
    if (in_block.rank >= threads) { // which refutes the claim
      const bool others_believe_it = whole_team_calls || (in_block.rank & -wave_size()) < threads;
      if (others_believe_it)
        stop(MGPU_NEEDS_PLUGIN);
      return in_block;
    }
    if (freeze(mgpu_team_state.has_thread_states)) // a nested region, perhaps
      return {omp_get_thread_num(), omp_get_num_threads()};
    return {in_block.rank, threads};
  }
  // A lone main thread shows by the other lanes of its wave having left the kernel.
  const int lanes = lanes_of_own_wave();
  if (lanes_not_exited() < lanes)
    return alone;
  if (whole_team_calls && lanes > 1)
    SharedVerdict(block_calls_together).publish(true);
  else if (whole_team_calls && in_block.rank != 0 && seems_sequential() && !mgpu_seems_spmd())
    SharedVerdict(block_calls_together).await();
  return in_block;
}

// The level is tested first, since the link folds that test in a parallel region.
MGPU_WEAK MGPU_LINK_INLINE bool mgpu_may_repeat_calls() {
  return freeze(mgpu_team_state.level) == 0 && seems_sequential() && mgpu_seems_spmd();
}

// If all lanes pass the same output, they repeat one call: threads with problems of their own would
// not write to one array.
MGPU_WEAK MGPU_LINK_INLINE bool mgpu_joins_repeated_call(const void *shared_output) {
  if (!shared_output || block_size() == 1)
    return false;
  const SharedVerdict verdict(block_repeats_calls);
  const int lanes = lanes_of_own_wave();
  bool repeats = calling_lanes() == lanes;
  if (lanes == 1) {
    repeats = verdict.await();
  } else {
    const auto low = uint32_t(uintptr_t(shared_output));
    const auto high = uint32_t(uintptr_t(shared_output) >> 32);
    repeats = repeats && vote_all(((low ^ shuffle(low, 0)) | (high ^ shuffle(high, 0))) == 0);
    verdict.publish(repeats);
  }
  if (repeats)
    block_barrier(); // the others may still be reading the output
  return repeats;
}

MGPU_WEAK MGPU_LINK_INLINE void mgpu_copy_from_first_thread(void *array, Offset bytes) {
  if (!is_private(array))
    return;
  auto *const own = static_cast<unsigned char *>(array);
  auto *const shared = static_cast<unsigned char *>(team_scratch());
  for (Offset first = 0; first < bytes; first += team_scratch_bytes) {
    const auto count = size_t(min<Offset>(bytes - first, team_scratch_bytes));
    if (block_rank() == 0)
      __builtin_memcpy(shared, own + first, count);
    block_barrier();
    __builtin_memcpy(own + first, shared, count);
    block_barrier();
  }
}
}

} // namespace mgpu::target
