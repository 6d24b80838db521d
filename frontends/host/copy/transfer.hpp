// Where a call's arrays go in one block of GPU memory, and in what slices the call runs.
#pragma once

#include "frontends/host/callback.hpp"
#include "frontends/host/copy/operands.hpp"

namespace mgpu {

// An array, or its part in one slice. Its image on the GPU has the same lines with no padding to
// speak of, and anything outside a triangle or band.
struct Piece : Operand {
  int slice;
  bool is_shared;     // by all slices
  Offset pitch;       // the spacing of the image's lines
  size_t offset;      // of the image
  size_t undo_offset; // of the old values' image, for an array that is updated

  size_t bytes() const { return ((lines.count - 1) * pitch + lines.length) * element_bytes; }

  // Between the array and `part`, which holds these bytes of its image.
  void pack(char *part, size_t first, size_t bytes) const;
  void unpack(const char *part, size_t first, size_t bytes) const;

private:
  template <class Visit> void for_each_run(size_t first, size_t bytes, Visit visit) const;
};

class Transfer {
public:
  static constexpr int most_slices = 8, most_pieces = most_slices * Operands::most;

  // `describe` lists the arrays of a call that this object may change.
  explicit Transfer(Callback<void(Operands &)> describe);

  // False if lines overlap, as only a routine that checks nothing allows.
  bool is_possible() const { return is_possible_; }
  int slices() const { return slices_; }
  size_t image_bytes() const { return image_bytes_; }
  size_t undo_bytes() const { return undo_bytes_; }
  size_t moved_bytes() const { return moved_bytes_; }

  // In the order of their slices.
  const Piece *begin() const { return pieces_; }
  const Piece *end() const { return pieces_ + piece_count_; }

  // Makes the call that of one slice, on the images.
  void point_at(char *images, int slice) const;

private:
  void add(const Operand &operand, int slice, bool is_shared);
  Int start_of(int slice) const { return Int(min<Offset>(Offset(slice) * width_, total_)); }

  Piece pieces_[most_pieces];
  int piece_count_ = 0, slices_ = 1;
  Int *independent_ = nullptr, total_ = 0, width_ = 0;
  size_t image_bytes_ = 0, undo_bytes_ = 0, moved_bytes_ = 0;
  bool is_possible_ = true;
};

} // namespace mgpu
