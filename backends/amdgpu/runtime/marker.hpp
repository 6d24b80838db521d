// Tells whether a stream has passed a point, by a word of pinned memory that the stream writes.
// HIP's events cannot serve: a query invalidates a capture that the event's stream has begun since,
// and reads that stream even after it is destroyed.
#pragma once

#include "backends/amdgpu/runtime/hip.hpp"

namespace mgpu::hip {

class Marker {
public:
  // After the work that is queued so far. If this fails, the marker is never passed.
  bool set(const Runtime &hip, Handle stream, Failure &failure) {
    constexpr const char *action = "marking the stream";
    assign(stream);
    ++ticket_;
    if (void *memory = nullptr;
        !word_ && hip.succeeded(hip.allocate_pinned(&memory, sizeof(*word_), portable_and_coherent),
                                action, failure)) {
      word_ = static_cast<uint32_t *>(memory);
      *word_ = 0;
    }
    return word_ && hip.succeeded(hip.write_word(stream, word_, ticket_, 0), action, failure);
  }
  // Names the stream without writing, as in a capture.
  void assign(Handle stream) {
    stream_ = stream;
    thread_ = pthread_self();
  }

  bool is_passed() const {
    return (word_ ? __atomic_load_n(word_, __ATOMIC_ACQUIRE) : 0) == ticket_;
  }

  // Whether later work on `stream` comes after the marker anyway. A handle may be a new stream's,
  // but HIP has then finished the old one.
  bool is_on(Handle stream) const {
    return stream == stream_ &&
           (uintptr_t(stream) != per_thread_stream || pthread_equal(thread_, pthread_self()));
  }

private:
  uint32_t *word_ = nullptr;
  uint32_t ticket_ = 0;
  Handle stream_ = nullptr;
  pthread_t thread_ = {};
};

} // namespace mgpu::hip
