// The order of gemm's tiles, in more bands than the suite's matrices have.
#include "kernels/blas/gemm/gemm_schedule.hpp"

#include <gtest/gtest.h>

#include <map>

namespace mgpu::test {
namespace {

using gemm_impl::Corner, gemm_impl::TileOrder;

void expect_each_changed_tile_once(Int rows, Int cols, Half half, GemmTiles tiles) {
  const TrapezoidGemm<float> product{{1, {}, {}, 0, {nullptr, rows, cols, 1, rows}}, half};
  const TileOrder order(product, tiles);
  std::map<std::pair<Int, Int>, int> visits;
  for (unsigned tile = 0; tile < order.count(); ++tile) {
    const Corner at = order[tile];
    ASSERT_TRUE(at.row < rows && at.col < cols);
    ASSERT_EQ(++visits[std::pair(at.row, at.col)], 1);
  }
  for (Int j = 0; j < cols; ++j)
    for (Int i = 0; i < rows; ++i)
      if (product.changes(i, j))
        ASSERT_TRUE(visits.contains({i - i % tiles.rows, j - j % tiles.cols})) << i << ", " << j;
}

TEST(TileOrder, HasEachChangedTileOnce) {
  for (const Half half : {Half::both, Half::lower, Half::upper})
    for (const auto &[rows, cols] : {std::pair(1, 1), {301, 301}, {301, 70}, {70, 301}})
      for (const auto &[height, width] : {std::pair(4, 4), {8, 2}, {2, 8}})
        expect_each_changed_tile_once(rows, cols, half, {height, width, 8, 2, 1, 1});
}

} // namespace
} // namespace mgpu::test
