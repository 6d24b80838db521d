#include "frontends/host/copy_job.hpp"

namespace mgpu {

CopyJob::CopyJob(const Transfer &transfer, char *images, char *undo, size_t chunk_bytes)
    : transfer_(transfer), images_(images), undo_(undo), chunk_bytes_(chunk_bytes) {
  for (const Task task : {Task::upload, Task::save, Task::download})
    add_steps(task);
}

void CopyJob::add_steps(Task task) {
  for (const Piece &piece : transfer_) {
    const Access only = task == Task::upload ? Access::read : Access::overwrite;
    if (piece.access != Access::update && (task == Task::save || piece.access != only))
      continue;
    steps_[step_count_++] = {task, &piece, chunk_count_};
    const auto chunks = Offset(divide_up(piece.bytes(), chunk_bytes_));
    chunk_count_ += chunks;
    if (task == Task::save)
      saves_left_ += chunks;
    if (task == Task::upload) {
      uploads_left_[piece.slice] += chunks;
      end_of_uploads_[piece.slice] = chunk_count_;
    }
  }
}

// `change` returns whether a thread may be waiting for it.
template <class Change> void CopyJob::announce(const Lane &lane, Change change) {
  const Lock lock(mutex_);
  if (lane.failure)
    failure_.set("%s", lane.failure.text());
  if (lane.failure || change())
    pthread_cond_broadcast(&changed_);
}

template <class Condition> bool CopyJob::await(Condition is_met) {
  const Lock lock(mutex_);
  while (!failure_ && !is_met())
    pthread_cond_wait(&changed_, &mutex_);
  return !failure_;
}

void CopyJob::lead(const Lane &lane, Callback<void(int slice)> compute) {
  for (int slice = 0; slice < transfer_.slices(); ++slice) {
    work_until(lane, end_of_uploads_[slice]);
    if (!await([&] { return uploads_left_[slice] == 0; }))
      return;
    compute(slice);
    announce(lane, [&] {
      ++computed_slices_;
      return true;
    });
  }
  help(lane);
}

void CopyJob::work_until(const Lane &lane, Offset end) {
  for (int step = 0;;) {
    Offset chunk = 0;
    {
      const Lock lock(mutex_);
      if (failure_ || next_chunk_ >= end)
        return;
      chunk = next_chunk_++;
    }
    while (step + 1 < step_count_ && steps_[step + 1].first_chunk <= chunk)
      ++step;
    carry_out(lane, steps_[step], chunk);
  }
}

void CopyJob::carry_out(const Lane &lane, const Step &step, Offset chunk) {
  const Piece &piece = *step.piece;
  const size_t first = (chunk - step.first_chunk) * chunk_bytes_;
  const size_t bytes = min(chunk_bytes_, piece.bytes() - first);
  char *image = images_ + piece.offset + first;
  if (step.task == Task::upload) {
    piece.pack(lane.buffer, first, bytes);
    lane.stream.start_copy(image, lane.buffer, bytes);
    lane.stream.finish();
    announce(lane, [&] { return --uploads_left_[piece.slice] == 0; });
  } else if (step.task == Task::save) {
    piece.pack(undo_ + piece.undo_offset + first, first, bytes);
    announce(lane, [&] { return --saves_left_ == 0; });
  } else if (await([&] { return saves_left_ == 0 && computed_slices_ > piece.slice; })) {
    lane.stream.start_copy(lane.buffer, image, bytes);
    lane.stream.finish();
    if (lane.failure)
      announce(lane, [] { return true; });
    else
      piece.unpack(lane.buffer, first, bytes);
  }
}

// An array that is only overwritten needs no old values, since the CPU will overwrite it too.
void CopyJob::conclude(Failure &failure) const {
  if (!failure_)
    return;
  failure.set("%s", failure_.text());
  if (saves_left_ == 0 && computed_slices_ > 0)
    for (const Piece &piece : transfer_)
      if (piece.access == Access::update)
        piece.unpack(undo_ + piece.undo_offset, 0, piece.bytes());
}

} // namespace mgpu
