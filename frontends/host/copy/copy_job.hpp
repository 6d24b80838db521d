// One call's copies, cut into chunks that several threads take in order: the uploads slice by
// slice, then the saving of old values, then the downloads.
//
// A chunk reaches the user's array as soon as it has arrived. The old values are saved before that,
// while the GPU computes, so that a failure at any point can be undone.
#pragma once

#include "backends/runtime/stream/stream.hpp"
#include "frontends/host/copy/transfer.hpp"

namespace mgpu {

class CopyJob {
public:
  // A thread's means to copy. The buffer is pinned, and holds two chunks: one is packed or
  // unpacked while the other crosses the bus.
  struct Lane {
    Stream &stream;
    const Failure &failure;
    char *buffer;
  };

  CopyJob(const Transfer &transfer, char *images, char *undo, size_t chunk_bytes);

  // Takes chunks until none is left.
  void help(const Lane &lane) { work_until(lane, chunk_count_); }
  // The same, and has each slice computed once its inputs are there. `compute` waits for its work.
  void lead(const Lane &lane, Callback<void(int slice)> compute);

  // Once all threads have left: after a failure, restores the arrays that the call updates.
  void conclude(Failure &failure) const;

private:
  enum class Task : uint8_t { upload, save, download };
  struct Step {
    Task task;
    const Piece *piece;
    Offset first_chunk;
  };

  struct Chunk {
    const Step *step = nullptr;
    size_t first = 0, bytes = 0; // of the piece's image
    char *buffer = nullptr;
  };

  void add_steps(Task task);
  bool take(Offset end, Chunk &chunk);
  void work_until(const Lane &lane, Offset end);
  void after_arrival(const Lane &lane, const Chunk &chunk);
  template <class Change> void announce(const Lane &lane, Change change);
  // False after a failure.
  template <class Condition> bool await(Condition is_met);

  const Transfer &transfer_;
  char *images_, *undo_;
  size_t chunk_bytes_;
  Step steps_[3 * Transfer::most_pieces];
  int step_count_ = 0;
  Offset chunk_count_ = 0, end_of_uploads_[Transfer::most_slices] = {};

  pthread_mutex_t mutex_ = PTHREAD_MUTEX_INITIALIZER; // for the rest
  pthread_cond_t changed_ = PTHREAD_COND_INITIALIZER;
  Offset next_chunk_ = 0, uploads_left_[Transfer::most_slices] = {}, saves_left_ = 0;
  int computed_slices_ = 0;
  Failure failure_;
};

} // namespace mgpu
