#pragma once

#include "kernels/groups/groups.hpp"
#include "kernels/matmul/elements.hpp"
#include "kernels/matmul/sparse24/sparse24.hpp"

namespace mgpu {
namespace matmul_impl {

// Four elements. The two of the largest magnitude are kept: NaN before all, and the first of
// equals.
struct GroupOfFour {
  uint32_t codes[4], magnitudes[4];

  __device__ GroupOfFour(const Sparse24 &op, Offset line, Offset first) {
#pragma unroll
    for (int e = 0; e < 4; ++e) {
      codes[e] = line < op.lines && first + e < op.depth ? code_at(op.a, line, first + e) : 0;
      magnitudes[e] = as_bits(decode(op.a.format, codes[e])) & 0x7fffffff;
    }
  }

  __device__ bool keeps(int e) const {
    int before = 0;
#pragma unroll
    for (int other = 0; other < 4; ++other)
      before += other < e ? magnitudes[other] >= magnitudes[e] : magnitudes[other] > magnitudes[e];
    return before < 2;
  }
};

// Returns the item's info. Items are numbered along the factor's contiguous dimension.
__device__ inline Int process_item(const Sparse24 &op, Offset item) {
  const Offset extent = op.a.by_depth() ? op.items_in_line() : op.padded_lines();
  const Offset line = op.a.by_depth() ? item / extent : item % extent;
  const Offset first = 8 * (op.a.by_depth() ? item % extent : item / extent);
  const int bytes = op.a.bytes(), own = int(line % CompressedTile::lines);
  const CompressedTile tile{bytes};
  const Offset start = tile.start(tile.row_bytes(op.depth), line, first);
  const int within = int(first) & (tile.depth() - 1);
  bool loses_value = false;
  uint32_t indices = 0;
  int kept = 0;
  for (int p = 0; p < 8; p += 4) {
    const GroupOfFour group(op, line, first + p);
#pragma unroll
    for (int e = 0; e < 4; ++e)
      if (group.keeps(e)) {
        if (op.job == Sparse24::Job::compress)
          store_code(op.compressed + start +
                         CompressedTile::value_at(own, (within / 2 + kept) * bytes),
                     bytes, group.codes[e]);
        indices |= e << 2 * kept++;
      } else if (group.magnitudes[e] != 0 && op.job == Sparse24::Job::prune) {
        store_code(const_cast<char *>(op.a.data) + line * op.a.line_stride() +
                       (first + p + e) * op.a.depth_stride(),
                   bytes, 0);
      } else {
        loses_value |= group.magnitudes[e] != 0;
      }
  }
  if (op.job == Sparse24::Job::compress)
    store_code<1>(op.compressed + start + tile.index_at(own, within / 8), indices);
  return loses_value ? Int(line + 1) : 0;
}

constexpr Int first_info(Int x, Int y) { return x == 0 || (y != 0 && y < x) ? y : x; }

} // namespace matmul_impl

template <ThreadGroup Group> __device__ Int compute(const Group &group, const Sparse24 &op) {
  Int info = 0;
  for (Offset item = group.rank(); item < op.items(); item += group.size())
    info = matmul_impl::first_info(info, matmul_impl::process_item(op, item));
  return group.reduce(info, matmul_impl::first_info);
}

} // namespace mgpu
