#include "frontends/host/copy/copy_job.hpp"

#include <utility>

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

bool CopyJob::take(Offset end, Chunk &chunk) {
  const Lock lock(mutex_);
  if (failure_ || next_chunk_ >= end)
    return false;
  const Step *step = steps_ + step_count_ - 1;
  while (step->first_chunk > next_chunk_)
    --step;
  const size_t first = (next_chunk_++ - step->first_chunk) * chunk_bytes_;
  chunk = {step, first, min(chunk_bytes_, step->piece->bytes() - first)};
  return true;
}

void CopyJob::work_until(const Lane &lane, Offset end) {
  Chunk in_flight;
  const auto land = [&] {
    if (in_flight.step) {
      lane.stream.finish();
      after_arrival(lane, std::exchange(in_flight, {}));
    }
  };
  for (Chunk chunk; take(end, chunk);) {
    const Task task = chunk.step->task;
    const Piece &piece = *chunk.step->piece;
    if (task != Task::upload && chunk.step != in_flight.step) // others may be waiting for it
      land();
    if (task == Task::save) {
      piece.pack(undo_ + piece.undo_offset + chunk.first, chunk.first, chunk.bytes);
      announce(lane, [&] { return --saves_left_ == 0; });
      continue;
    }
    chunk.buffer = lane.buffer + (in_flight.buffer == lane.buffer ? chunk_bytes_ : 0);
    if (task == Task::upload)
      piece.pack(chunk.buffer, chunk.first, chunk.bytes);
    else if (!await([&] { return saves_left_ == 0 && computed_slices_ > piece.slice; }))
      break;
    if (in_flight.step)
      lane.stream.finish();
    char *image = images_ + piece.offset + chunk.first;
    if (task == Task::upload)
      lane.stream.start_copy(image, chunk.buffer, chunk.bytes);
    else
      lane.stream.start_copy(chunk.buffer, image, chunk.bytes);
    if (const Chunk arrived = std::exchange(in_flight, chunk); arrived.step)
      after_arrival(lane, arrived);
  }
  land();
}

void CopyJob::after_arrival(const Lane &lane, const Chunk &chunk) {
  const Piece &piece = *chunk.step->piece;
  if (chunk.step->task == Task::upload || lane.failure)
    announce(lane, [&] { return --uploads_left_[piece.slice] == 0; });
  else
    piece.unpack(chunk.buffer, chunk.first, chunk.bytes);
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
