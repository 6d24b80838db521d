// How long one routine's calls have taken on the CPU and on the GPU, by class of size, and which of
// the two should get the next.
#pragma once

#include <stdint.h>

namespace mgpu {

struct CallSize {
  double work;  // multiply-adds, as if all were of real doubles
  double bytes; // that would cross the bus
};

class Timings {
public:
  // By what the CPU took for a call of about this size, or else by its number of cores.
  double cpu_seconds(CallSize size);
  // Whether the routine has had so much work that loading its kernels, and perhaps the runtime,
  // may pay.
  bool is_worth_starting(CallSize size, bool has_runtime);
  // `copy_seconds` is the time for the copies alone.
  bool prefers_gpu(CallSize size, double copy_seconds);

  void note_cpu(CallSize size, double seconds);
  // A cold call has also set up what later ones reuse.
  void note_gpu(CallSize size, double seconds, double copy_seconds, bool is_cold);
  // So that the next such calls do not try.
  void note_refusal(CallSize size);

private:
  struct Side {
    double pace; // seconds for a unit of work
    int samples;
    double idle; // the seconds that the other side has computed since the last sample

    void add(CallSize size, double seconds, Side &other);
    bool is_due(double own_seconds, double others_seconds) const;
  };
  struct Record {
    int key;
    Side cpu, gpu;
    int cpu_retrials; // since it was last the faster
  };
  static constexpr int record_count = 251;

  static bool is_cpu_due(const Record &record, double on_cpu, double on_gpu);
  Record &record_of(CallSize size);
  // Of the nearest class in which the CPU has been timed, or 0 if none is near.
  double cpu_pace_near(const Record &record) const;

  // calloc makes these.
  Record records_[record_count];
  double seconds_on_cpu_;
  double gpu_pace_; // without the copies, from calls long enough to show it
  bool has_used_gpu_;
};

} // namespace mgpu
