#include "frontends/host/copy/timings.hpp"

#include "frontends/host/copy/workers.hpp"

#include <stdlib.h>

namespace mgpu {
namespace {

// Two 512-bit FMA units at 2 GHz. It only stands in until the CPU library has been timed.
constexpr double fast_core_pace = 1 / 32e9;
constexpr double seconds_to_load_kernels = 0.05;
// Short calls gain little on a GPU, and starting and ending a runtime costs them 0.3 s.
constexpr double short_call_seconds = 0.02, seconds_of_short_calls_before_a_start = 3;
// The slower side gets one part in so many of the time, in case a sample was unlucky or the load on
// the machine has changed.
constexpr double retrial_share = 100;
// No launch or allocation explains a call that takes this long.
constexpr double long_call_seconds = 0.5;

pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;

Lock hold() {
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  pthread_once(&once,
               [] { pthread_atfork(nullptr, nullptr, [] { mutex = PTHREAD_MUTEX_INITIALIZER; }); });
  return Lock(mutex);
}

double fast_cpu_seconds(CallSize size) {
  static int cores; // under the lock
  cores = cores > 0 ? cores : usable_cores();
  return size.work * fast_core_pace / cores;
}

// The exponent and the first bit after the point: two classes for each doubling.
int class_of(double amount) { return int(__builtin_bit_cast(uint64_t, amount) >> 51U); }
constexpr int classes = 1 << 12;

} // namespace

// A call is often slowed by chance, and never sped up.
void Timings::Side::add(CallSize size, double seconds, Side &other) {
  const double sample = seconds / size.work;
  pace = samples == 0 || sample < pace ? sample : pace + (min(sample, 4 * pace) - pace) / 4;
  samples = min(samples + 1, 2);
  idle = 0;
  other.idle += seconds;
}

// For the slower side. Its first sample may have had cold caches, pages or threads.
bool Timings::Side::is_due(double own_seconds, double others_seconds) const {
  return (samples == 1 && own_seconds < 2 * others_seconds) || idle > retrial_share * own_seconds;
}

// One late thread makes a short call many times slower, and that must not give its class to the
// GPU.
bool Timings::is_cpu_due(const Record &record, double on_cpu, double on_gpu) {
  const double patience = 1 << 2 * record.cpu_retrials;
  return record.cpu.is_due(on_cpu, on_gpu) ||
         (on_cpu < short_call_seconds && record.cpu.idle > patience * on_cpu);
}

Timings::Record &Timings::record_of(CallSize size) {
  const int key = class_of(size.work) * classes + class_of(size.bytes);
  constexpr int probes = 8;
  for (int step = 0; step < probes; ++step)
    if (Record &record = records_[(key + step) % record_count];
        record.key == key || record.key == 0) {
      record.key = key;
      return record;
    }
  return records_[key % record_count] = {key, {}, {}, 0};
}

// A blocked factorisation's updates shrink at each step, and so seldom meet a class twice.
double Timings::cpu_pace_near(const Record &record) const {
  if (record.cpu.samples > 0)
    return record.cpu.pace;
  double pace = 0;
  int nearest = 4; // two doublings
  for (const Record &other : records_) {
    const int distance = max(abs(other.key / classes - record.key / classes),
                             abs(other.key % classes - record.key % classes));
    if (other.cpu.samples > 0 && distance < nearest) {
      nearest = distance;
      pace = other.cpu.pace;
    }
  }
  return pace;
}

double Timings::cpu_seconds(CallSize size) {
  const Lock lock = hold();
  const double pace = cpu_pace_near(record_of(size));
  return pace > 0 ? pace * size.work : fast_cpu_seconds(size);
}

bool Timings::is_worth_starting(CallSize size, bool has_runtime) {
  const double coming = cpu_seconds(size);
  const Lock lock = hold();
  const double needed = has_runtime || coming >= short_call_seconds
                            ? seconds_to_load_kernels
                            : seconds_of_short_calls_before_a_start;
  return has_used_gpu_ || seconds_on_cpu_ + coming >= needed;
}

bool Timings::prefers_gpu(CallSize size, double copy_seconds) {
  const Lock lock = hold();
  const Record &record = record_of(size);
  const Side &cpu = record.cpu, &gpu = record.gpu;
  const double on_gpu =
      gpu.samples > 0 ? gpu.pace * size.work : copy_seconds + gpu_pace_ * size.work; // at best
  const double on_cpu = cpu_pace_near(record) * size.work;
  // The CPU need not be timed where it cannot come close.
  if (on_cpu == 0)
    return 2 * on_gpu < fast_cpu_seconds(size);
  if (cpu.samples == 0)
    return 2 * on_gpu < on_cpu && !cpu.is_due(on_cpu, on_gpu);
  if (gpu.samples == 0)
    return on_gpu < 0.7 * on_cpu || (on_gpu < 2 * on_cpu && gpu.is_due(on_gpu, on_cpu));
  return on_gpu < 0.9 * on_cpu ? !is_cpu_due(record, on_cpu, on_gpu) : gpu.is_due(on_gpu, on_cpu);
}

void Timings::note_cpu(CallSize size, double seconds) {
  const Lock lock = hold();
  Record &record = record_of(size);
  record.cpu_retrials = record.cpu.idle > 0 ? min(record.cpu_retrials + 1, 4) : 0;
  record.cpu.add(size, seconds, record.gpu);
  seconds_on_cpu_ += seconds;
}

void Timings::note_gpu(CallSize size, double seconds, double copy_seconds, bool is_cold) {
  const Lock lock = hold();
  is_cold = is_cold || !has_used_gpu_;
  has_used_gpu_ = true;
  if (is_cold && seconds < 2 * long_call_seconds)
    return;
  Record &record = record_of(size);
  record.gpu.add(size, seconds, record.cpu);
  // Some GPUs have few double-precision units, and need not prove it in every class.
  const double computing = max(seconds - copy_seconds, 0.0);
  if (computing < gpu_pace_ * size.work || (gpu_pace_ == 0 && computing > long_call_seconds))
    gpu_pace_ = computing / size.work;
}

void Timings::note_refusal(CallSize size) {
  const double pace = cpu_seconds(size) / size.work;
  const Lock lock = hold();
  record_of(size).gpu = {2 * pace, 2, 0};
}

} // namespace mgpu
