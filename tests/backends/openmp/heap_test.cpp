// The allocator behind device malloc, on the CPU.
#include "backends/openmp/heap.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <atomic>
#include <cstring>
#include <memory>
#include <random>
#include <thread>
#include <vector>

namespace mgpu::test {
namespace {

struct Fences {
  static void acquire() { std::atomic_thread_fence(std::memory_order_acquire); }
  static void release() { std::atomic_thread_fence(std::memory_order_release); }
};

class Heap : public testing::Test {
protected:
  static constexpr size_t bytes = 1 << 20, header = 16;

  bool is_empty() const {
    void *all = heap->allocate(bytes - header);
    heap->free(all);
    return all != nullptr;
  }

  const std::unique_ptr<openmp::Heap<bytes, Fences>> heap =
      std::make_unique<openmp::Heap<bytes, Fences>>();
};

TEST_F(Heap, RefusesMoreThanItHas) {
  for (const size_t size : {bytes - header + 1, size_t(1) << 36, SIZE_MAX})
    EXPECT_EQ(heap->allocate(size), nullptr) << size;
  heap->free(nullptr);
  EXPECT_TRUE(is_empty());
}

TEST_F(Heap, FillsUpAndTakesAllBack) {
  for (const size_t size : {0, 1, 1000, 1024, 100'000}) {
    std::vector<char *> blocks;
    while (void *block = heap->allocate(size))
      blocks.push_back(static_cast<char *>(block));
    const size_t footprint = header + (size + 15) / 16 * 16;
    EXPECT_GE(blocks.size() + 1, bytes / footprint) << size; // one is lost where the cursor wraps
    std::ranges::sort(blocks);
    for (size_t i = 1; i < blocks.size(); ++i)
      ASSERT_GE(size_t(blocks[i] - blocks[i - 1]), footprint);
    for (char *block : blocks)
      heap->free(block);
    ASSERT_TRUE(is_empty()) << size;
  }
}

TEST_F(Heap, FindsASmallGapBesideALastingBlock) {
  ASSERT_NE(heap->allocate(bytes - 1024), nullptr);
  for (int round = 0; round < 200; ++round) {
    void *block = heap->allocate(500);
    ASSERT_NE(block, nullptr) << round;
    heap->free(block);
  }
}

TEST_F(Heap, GivesThreadsBlocksOfTheirOwn) {
  const auto work = [&](char mark) {
    std::mt19937 random(mark);
    std::vector<std::pair<char *, size_t>> held(16);
    for (int round = 0; round < 20'000; ++round) {
      auto &[block, size] = held[random() % held.size()];
      ASSERT_EQ(size_t(std::count(block, block + size, mark)), size);
      heap->free(block);
      size = random() % 4000;
      block = static_cast<char *>(heap->allocate(size));
      ASSERT_NE(block, nullptr);
      ASSERT_EQ(uintptr_t(block) % 16, 0U);
      std::memset(block, mark, size);
    }
    for (const auto &[block, size] : held)
      heap->free(block);
  };
  std::vector<std::thread> threads;
  for (char mark = 1; mark <= 8; ++mark)
    threads.emplace_back(work, mark);
  for (std::thread &thread : threads)
    thread.join();
  EXPECT_TRUE(is_empty());
}

} // namespace
} // namespace mgpu::test
