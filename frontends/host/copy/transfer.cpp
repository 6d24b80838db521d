#include "frontends/host/copy/transfer.hpp"

#include <string.h>

namespace mgpu {
namespace {

// Narrower slices leave the GPU's processors idle, and repeat a solve's many small launches.
constexpr Offset least_slice_width = 2048;
constexpr Offset tile_width = 128, image_alignment = 256;

constexpr Offset round_up(Offset count, Offset step) { return divide_up(count, step) * step; }

// Long lines start where the kernels' wide loads can.
constexpr Offset pitch_of(const Lines &lines) {
  return lines.length < 64 ? lines.length : min<Offset>(round_up(lines.length, 16), largest_int);
}

} // namespace

// Calls visit(address in the array, offset in the part, bytes).
template <class Visit> void Piece::for_each_run(size_t first, size_t bytes, Visit visit) const {
  const auto size = Offset(element_bytes);
  const Offset low = Offset(first) / size, high = low + Offset(bytes) / size;
  const Offset last = min((high - 1) / pitch, lines.count - 1);
  for (Offset line = min(low / pitch, last); line <= last; ++line) {
    const Offset start = line * pitch, from = max(lines.begin_of(line), low - start),
                 to = min(lines.end_of(line), high - start);
    if (from < to)
      visit(data + (line * lines.spacing + from) * size, (start + from - low) * size,
            (to - from) * size);
  }
}

void Piece::pack(char *part, size_t first, size_t bytes) const {
  for_each_run(first, bytes,
               [&](const char *run, Offset at, Offset length) { memcpy(part + at, run, length); });
}

void Piece::unpack(const char *part, size_t first, size_t bytes) const {
  for_each_run(first, bytes,
               [&](char *run, Offset at, Offset length) { memcpy(run, part + at, length); });
}

Transfer::Transfer(Callback<void(Operands &)> describe) {
  Operands whole;
  describe(whole);
  if (!whole.independent || *whole.independent < 2 * least_slice_width) {
    for (int i = 0; i < whole.count; ++i)
      add(whole.each[i], 0, true);
    return;
  }
  independent_ = whole.independent;
  total_ = *independent_;
  const Offset most = min<Offset>(total_ / least_slice_width, most_slices);
  width_ =
      Int(max<Offset>(round_up(divide_up<Offset>(total_, most), tile_width), least_slice_width));
  slices_ = int(divide_up(total_, width_));
  for (int slice = 0; slice < slices_; ++slice) {
    *independent_ = start_of(slice + 1) - start_of(slice);
    Operands part;
    describe(part);
    // An array is cut in whichever direction it has shrunk.
    for (int i = 0; i < whole.count; ++i) {
      Operand &own = part.each[i];
      const Lines &all = whole.each[i].lines;
      const bool has_fewer = own.lines.count != all.count;
      const bool is_shared = !has_fewer && own.lines.length == all.length;
      if (!is_shared)
        own.data += start_of(slice) * (has_fewer ? all.spacing : 1) * Offset(own.element_bytes);
      if (!is_shared || slice == 0)
        add(own, slice, is_shared);
    }
  }
}

void Transfer::add(const Operand &operand, int slice, bool is_shared) {
  const Lines &lines = operand.lines;
  if (lines.empty())
    return;
  is_possible_ = is_possible_ && (lines.count == 1 || lines.spacing >= lines.length);
  Piece &piece = pieces_[piece_count_++];
  piece = {operand, slice, is_shared, pitch_of(lines), image_bytes_, undo_bytes_};
  const size_t bytes = round_up(Offset(piece.bytes()), image_alignment);
  image_bytes_ += bytes;
  undo_bytes_ += operand.access == Access::update ? bytes : 0;
  moved_bytes_ += operand.access == Access::update ? 2 * bytes : bytes;
}

void Transfer::point_at(char *images, int slice) const {
  if (independent_)
    *independent_ = start_of(slice + 1) - start_of(slice);
  for (const Piece &piece : *this) {
    if (!piece.is_shared && piece.slice != slice)
      continue;
    const char *image = images + piece.offset;
    memcpy(piece.pointer, static_cast<const void *>(&image), sizeof(image));
    if (piece.spacing && piece.lines.count > 1)
      *piece.spacing = Int(*piece.spacing < 0 ? -piece.pitch : piece.pitch);
  }
}

} // namespace mgpu
