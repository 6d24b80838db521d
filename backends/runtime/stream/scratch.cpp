#include "backends/runtime/stream/stream.hpp"

namespace mgpu {

// Without one, the call takes the slower way through the pool.
Scratch *Stream::scratch() {
  if (scratch_ || capture_ || failure_)
    return scratch_;
  const uint64_t context = context_id(), stream = will_finish ? 0 : stream_id();
  if (!will_finish && stream == 0)
    return nullptr;
  for (Scratch &each : will_finish ? device_->scratches : device_->scratches_of_streams) {
    if (__atomic_exchange_n(&each.is_taken, true, __ATOMIC_ACQUIRE))
      continue;
    if (!each.pinned && !each.on_device)
      each.context = context, each.stream = stream;
    if (each.context == context && each.stream == stream) {
      scratch_ = &each;
      break;
    }
    __atomic_store_n(&each.is_taken, false, __ATOMIC_RELEASE);
  }
  if (!scratch_)
    return nullptr;
  Scratch &own = *scratch_;
  if (will_finish && !own.pinned)
    own.pinned = allocate_pinned(Scratch::pinned_bytes);
  if ((own.pinned || !will_finish) && !own.on_device) { // only the pool never waits
    own.on_device = static_cast<char *>(will_finish ? allocate_lasting(Scratch::device_bytes)
                                                    : take_memory(Scratch::device_bytes));
    own.used = Scratch::device_bytes;
  }
  if (own.on_device && own.used + Scratch::bytes_for_a_call > Scratch::device_bytes) {
    clear(own.on_device, Scratch::device_bytes);
    own.used = 0;
  }
  if (!own.on_device || failure_)
    return_scratch();
  return scratch_;
}

void Stream::return_scratch() {
  if (!scratch_)
    return;
  if (failure_) // it may not have been cleared
    scratch_->used = Scratch::device_bytes;
  __atomic_store_n(&scratch_->is_taken, false, __ATOMIC_RELEASE);
  scratch_ = nullptr;
}

void *Stream::zeroed_scratch(size_t bytes) {
  bytes = PlannedWorkspace::aligned(bytes);
  if (bytes == 0 || bytes > Scratch::bytes_for_a_call || !scratch() ||
      scratch_->used + bytes > Scratch::device_bytes)
    return nullptr;
  scratch_->used += bytes;
  return scratch_->on_device + scratch_->used - bytes;
}

void *Stream::pinned_scratch(size_t bytes) {
  return will_finish && bytes <= Scratch::pinned_bytes && scratch()
             ? memset(scratch_->pinned, 0, bytes)
             : nullptr;
}

// The runtime sleeps through a copy to pageable memory, however small.
void Stream::fetch(void *to, const void *workspace, size_t bytes) {
  void *staging = pinned_scratch(bytes);
  if (!failure_ && may_wait_to("read a result"))
    start_copy(staging ? staging : to, workspace, bytes);
  finish();
  if (staging && !failure_)
    memcpy(to, staging, bytes);
}

} // namespace mgpu
