// The broadcast, the reduction and the argmax of each kind of group, on the lane simulator.
#include "kernels/groups/argmax.hpp"
#include "kernels/groups/grid.hpp"
#include "kernels/groups/segment.hpp"

#include <gtest/gtest.h>

#include <cmath>

namespace mgpu::test {
namespace {

using simulator::Order;

static_assert(!ThreadGroup<LooseGrid> && !ThreadGroup<WorkSplit> && !Workers<int>);

// Returns the number of wrong results that this thread got. Groups that share a wave or a block
// differ in `salt`, so that they cannot pass with each other's values.
template <ThreadGroup Group> int count_mistakes(const Group &group, int salt) {
  const int rank = group.rank(), size = group.size(), last = size - 1;
  int mistakes = 0;
  for (const int source : {0, last, size / 2, size / 3}) {
    const Complex<double> value = group.broadcast(Complex<double>(rank, salt), source);
    mistakes += value != Complex<double>(source, salt);
  }
  mistakes += group.reduce(rank + salt, plus) != size * last / 2 + size * salt;

  // The indices run against the ranks, so that the first index is not the first thread's.
  const auto winner = [&](auto magnitude_at) {
    return argmax(group, ArgmaxCandidate<double>{magnitude_at(last - rank), last - rank}).index;
  };
  mistakes += winner([](int) { return 0.0; }) != 0;
  mistakes += winner([](int i) { return double(i); }) != last;
  mistakes += winner([&](int i) { return i < size / 3 ? 1.0 : 2.0; }) != size / 3;
  mistakes += winner([&](int i) { return i < size / 2 ? INFINITY : NAN; }) != size / 2;
  return mistakes;
}

class CollectivesTest : public testing::TestWithParam<int> {
protected:
  static void expect_no_mistakes(int threads, int blocks, auto body) {
    for (const Order order : {Order::forward, Order::backward, Order::shuffled}) {
      int mistakes = 0;
      simulator::run({GetParam(), threads, blocks, 0, true}, order, [&] {
        const int own = body();
        mistakes += own;
      });
      EXPECT_EQ(mistakes, 0) << blocks << " blocks of " << threads << " threads";
    }
  }
};

TEST_P(CollectivesTest, Thread) {
  expect_no_mistakes(3, 1, [] { return count_mistakes(Thread{}, target::block_rank()); });
}

TEST_P(CollectivesTest, Wave) {
  for (const int threads : {1, 11, 65, 128})
    expect_no_mistakes(threads, 1,
                       [] { return count_mistakes(Wave(), target::block_rank() / GetParam()); });
}

TEST_P(CollectivesTest, Segment) {
  for (int width = 1; width <= Segment::widest; width *= 2)
    expect_no_mistakes(
        128, 1, [&] { return count_mistakes(Segment(width), target::block_rank() / width); });
}

TEST_P(CollectivesTest, Team) {
  for (const int threads : {1, 33, 64, 200, 1024})
    expect_no_mistakes(threads, 1, [] { return count_mistakes(Team(), 7); });
}

TEST_P(CollectivesTest, Block) {
  expect_no_mistakes(128, 2, [] { return count_mistakes(Block<128>(), target::block_index()); });
}

TEST_P(CollectivesTest, Grid) {
  GridBarrier barrier = {};
  for (const int blocks : {1, 2, 5})
    expect_no_mistakes(128, blocks, [&] { return count_mistakes(Grid<128>(&barrier), 7); });
}

INSTANTIATE_TEST_SUITE_P(WaveSizes, CollectivesTest, testing::Values(32, 64));

} // namespace
} // namespace mgpu::test
