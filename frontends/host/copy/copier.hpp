// Runs calls on host arrays on this process's GPU, one at a time.
#pragma once

#include "backends/runtime/runtimes.hpp"
#include "frontends/host/copy/transfer.hpp"
#include "frontends/host/copy/workers.hpp"
#include "frontends/host/gpu/result_slot.hpp"

namespace mgpu {

// What copies were measured to cost, with the packing.
struct CopySpeed {
  double latency = 0, bytes_per_second = 1;

  double seconds_for(double bytes) const { return latency + bytes / bytes_per_second; }
};

class Copier {
public:
  enum class Outcome : uint8_t {
    done,
    done_after_growing, // its buffers, which later calls of this size are spared
    no_room,
    failed
  };
  // Queues the work of the call that the Transfer points at the images.
  using Compute = Callback<void(Stream &, void *word)>;

  Copier(Location gpu, Failure &failure);

  // Unless it is done, the arrays that the call reads are as they were.
  Outcome run(const Transfer &transfer, Compute compute, ResultSlot result, Failure &failure);

  int gpu_number() const { return gpu_.device; }
  CopySpeed speed() const;
  bool is_busy(); // with another thread's call
  // After a fault that the runtime does not recover from.
  bool is_lost() const { return __atomic_load_n(&is_lost_, __ATOMIC_RELAXED); }

private:
  static constexpr int most_lanes = 12;

  struct Buffer {
    char *memory = nullptr;
    size_t bytes = 0;
  };

  bool reserve(Stream &stream, const Transfer &transfer);
  void trim(Stream &stream, size_t image_bytes, size_t undo_bytes);
  void copy_and_compute(Stream &stream, const Transfer &transfer, Compute compute,
                        ResultSlot result, Failure &failure);
  void measure_speed(Failure &failure);
  void note_speed(double bytes_per_second);

  Runtimes runtimes_ = Runtimes::all();
  Location gpu_;
  int lanes_ = 0;
  Handle streams_[most_lanes] = {};
  char *pinned_ = nullptr; // the lanes' buffers
  CopySpeed speed_;
  bool is_lost_ = false;

  pthread_mutex_t mutex_ = PTHREAD_MUTEX_INITIALIZER; // for the rest
  ThreadPool workers_;
  Buffer images_, undo_;
};

} // namespace mgpu
