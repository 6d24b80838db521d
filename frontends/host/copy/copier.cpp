#include "frontends/host/copy/copier.hpp"

#include "backends/runtime/stream/result_word.hpp"
#include "backends/runtime/system/clock.hpp"
#include "frontends/host/copy/copy_job.hpp"

#include <stdlib.h>
#include <sys/mman.h>

namespace mgpu {
namespace {

constexpr size_t mib = 1 << 20;
// Each copy has a fixed cost, which on an H100 halves the speed of the smallest chunks.
constexpr size_t largest_chunk = 2 * mib, smallest_chunk = mib / 2;
constexpr size_t lane_bytes = 2 * largest_chunk;
// Between calls. Fresh pages cost the host more than copying them does.
constexpr size_t kept_on_gpu = 2048 * mib, kept_on_host = 1024 * mib;

// mmap would promise more, and the kernel then end the program for it.
bool host_has_room_for(size_t bytes) {
  FILE *file = bytes > kept_on_host ? fopen("/proc/meminfo", "re") : nullptr;
  if (!file)
    return true;
  size_t kib = SIZE_MAX;
  for (char line[128]; fgets(line, sizeof(line), file);)
    sscanf(line, "MemAvailable: %zu", &kib);
  fclose(file);
  return bytes / 1024 < kib / 2;
}

char *map_on_host(size_t bytes) {
  void *memory = host_has_room_for(bytes) ? mmap(nullptr, bytes, PROT_READ | PROT_WRITE,
                                                 MAP_PRIVATE | MAP_ANONYMOUS, -1, 0)
                                          : MAP_FAILED;
  if (memory == MAP_FAILED)
    return nullptr;
  madvise(memory, bytes, MADV_HUGEPAGE);
  madvise(memory, bytes, MADV_DONTFORK);
  return static_cast<char *>(memory);
}

// Powers of two, so that calls of growing sizes seldom allocate.
size_t capacity_for(size_t bytes, size_t kept) {
  size_t capacity = 2 * mib;
  while (capacity < bytes && capacity < kept)
    capacity *= 2;
  return max(capacity, bytes);
}

} // namespace

Copier::Copier(Location gpu, Failure &failure) : gpu_(gpu) {
  const int wanted = min(usable_cores(), most_lanes);
  runtimes_.on_stream(nullptr, gpu_, failure, [&](Stream &stream) {
    for (int lane = 0; lane < wanted && !failure; ++lane)
      streams_[lane] = stream.create_stream();
    if (!failure)
      pinned_ = static_cast<char *>(stream.allocate_pinned(wanted * lane_bytes));
    if (!pinned_)
      failure.set("the runtime has no pinned memory");
  });
  if (failure)
    return;
  lanes_ = 1 + workers_.start(wanted - 1);
  measure_speed(failure);
}

// By round trips of an array, with nothing to compute.
void Copier::measure_speed(Failure &failure) {
  const size_t large = lanes_ * largest_chunk;
  char *const array = map_on_host(large);
  if (!array)
    return failure.set("the host is out of memory");
  const auto least_seconds_for = [&](size_t bytes) {
    double least = 1;
    for (int round = 0; round < 4 && !failure; ++round) {
      char *pointer = array;
      const Transfer transfer([&](Operands &operands) {
        operands.add(pointer, nullptr, {1, Offset(bytes)}, Access::update);
      });
      const int64_t start = nanoseconds_now();
      if (run(transfer, [](Stream &, void *) {}, {}, failure) == Outcome::no_room)
        failure.set("GPU %d is out of memory", gpu_.device);
      least = min(least, double(nanoseconds_now() - start) * 1e-9);
    }
    return least;
  };
  note_speed(2 * double(large) / least_seconds_for(large));
  speed_.latency = least_seconds_for(1);
  munmap(array, large);
}

// The probe may have shared the cores with the CPU library, so real calls can correct it.
void Copier::note_speed(double bytes_per_second) {
  if (bytes_per_second > speed_.bytes_per_second)
    __atomic_store(&speed_.bytes_per_second, &bytes_per_second, __ATOMIC_RELAXED);
}

CopySpeed Copier::speed() const {
  CopySpeed speed{speed_.latency};
  __atomic_load(&speed_.bytes_per_second, &speed.bytes_per_second, __ATOMIC_RELAXED);
  return speed;
}

bool Copier::is_busy() {
  return pthread_mutex_trylock(&mutex_) != 0 || pthread_mutex_unlock(&mutex_) != 0;
}

Copier::Outcome Copier::run(const Transfer &transfer, Compute compute, ResultSlot result,
                            Failure &failure) {
  const Lock lock(mutex_);
  const int64_t start = nanoseconds_now();
  const size_t kept_before = images_.bytes + undo_.bytes;
  bool has_room = false;
  runtimes_.on_stream(streams_[0], gpu_, failure, [&](Stream &stream) {
    has_room = !failure && reserve(stream, transfer);
    if (has_room)
      copy_and_compute(stream, transfer, compute, result, failure);
  });
  // Apart, since the arrays hold the results by now, whatever happens here.
  if (Failure lasting; failure || images_.bytes > kept_on_gpu || undo_.bytes > kept_on_host) {
    runtimes_.on_stream(streams_[0], gpu_, lasting, [&](Stream &stream) {
      if (lasting)
        return;
      stream.finish();
      trim(stream, failure ? 0 : kept_on_gpu, failure ? 0 : kept_on_host);
    });
    __atomic_store_n(&is_lost_, bool(lasting), __ATOMIC_RELAXED);
  }
  if (failure || !has_room)
    return failure ? Outcome::failed : Outcome::no_room;
  note_speed(double(transfer.moved_bytes()) * 1e9 / double(nanoseconds_now() - start + 1));
  return images_.bytes + undo_.bytes > kept_before ? Outcome::done_after_growing : Outcome::done;
}

bool Copier::reserve(Stream &stream, const Transfer &transfer) {
  const size_t images = transfer.image_bytes(), undo = transfer.undo_bytes();
  trim(stream, images_.bytes < images ? 0 : SIZE_MAX, undo_.bytes < undo ? 0 : SIZE_MAX);
  for (const size_t bytes : {capacity_for(images, kept_on_gpu), images})
    if (void *memory = images_.memory ? nullptr : stream.allocate_lasting(bytes))
      images_ = {static_cast<char *>(memory), bytes};
  if (const size_t bytes = capacity_for(undo, kept_on_host); images_.memory && !undo_.memory)
    if (char *memory = map_on_host(bytes))
      undo_ = {memory, bytes};
  return images_.memory && undo_.memory;
}

// Frees each buffer that is larger than this.
void Copier::trim(Stream &stream, size_t image_bytes, size_t undo_bytes) {
  if (images_.bytes > image_bytes) {
    stream.free_lasting(images_.memory);
    images_ = {};
  }
  if (undo_.bytes > undo_bytes) {
    munmap(undo_.memory, undo_.bytes);
    undo_ = {};
  }
}

void Copier::copy_and_compute(Stream &stream, const Transfer &transfer, Compute compute,
                              ResultSlot result, Failure &failure) {
  size_t chunk = largest_chunk;
  while (chunk > smallest_chunk && transfer.moved_bytes() < 2 * chunk * lanes_)
    chunk /= 2;
  const int helpers = int(min<size_t>(transfer.moved_bytes() / (2 * chunk), lanes_ - 1));
  CopyJob job(transfer, images_.memory, undo_.memory, chunk);

  const auto lead = [&] {
    stream.will_finish = true;
    job.lead({stream, failure, pinned_}, [&](int slice) {
      const ResultWord word(stream, result.bytes, result.is_only_written);
      transfer.point_at(images_.memory, slice);
      compute(stream, word.data());
      // All slices have the same info, since it depends on the shared arrays alone.
      if (result.place)
        word.read(result.place);
      else
        stream.finish();
    });
  };
  workers_.share(helpers, [&](int lane) {
    if (lane == 0)
      return lead();
    Failure own;
    runtimes_.on_stream(streams_[lane], gpu_, own, [&](Stream &helping) {
      if (!own)
        job.help({helping, own, pinned_ + lane * lane_bytes});
    });
  });
  job.conclude(failure);
}

} // namespace mgpu
