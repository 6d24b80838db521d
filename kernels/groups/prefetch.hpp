// A group has registers for few loads at a time, and waits for memory in each round of them. If it
// first asks for all of a small matrix, only the first round waits that long.
#pragma once

#include "backends/device/streaming.hpp"
#include "kernels/groups/concept.hpp"
#include "kernels/views/matrix.hpp"

namespace mgpu {

template <Workers Group, class T> __device__ void prefetch(const Group &group, Matrix<T> given) {
  constexpr unsigned in_line = cache_line_bytes / sizeof(T), most_lines = 1024;
  const Matrix<T> a = given.row_stride == 1 ? given : given.transposed();
  const Unsigned down = (Unsigned(a.rows) + 2 * in_line - 2) / in_line; // at any alignment
  if (!has_prefetch || a.row_stride != 1 || a.empty() || Offset(down) * a.cols > most_lines)
    return;
#pragma nounroll
  for (unsigned line = group.rank(); line < down * a.cols; line += group.size())
    prefetch_to_l2(a.address(min<unsigned>(line % unsigned(down) * in_line, a.rows - 1),
                             line / unsigned(down)));
}

} // namespace mgpu
