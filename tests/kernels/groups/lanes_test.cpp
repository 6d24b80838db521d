// The lanes of a wave that call at once may share their work. No lane's result may show it.
#include "tests/support/problem.hpp"

namespace mgpu::test {
namespace {

class LanesTest : public EachRoutineAtSite {
protected:
  static constexpr int lanes = 64;

  void SetUp() override {
    EachRoutineAtSite::SetUp();
    if (!site.compute_by_lanes)
      GTEST_SKIP() << "a call here is not one thread's";
  }

  Problem small(const Routine &routine) {
    std::map<std::string, double> given;
    const bool is_even = round % 2 == 0;
    const int order = is_even ? one_of({4, 8}) : between(1, 9);
    for (const char *name : {"m", "n", "k"})
      given[name] = round < 4 ? order : is_even ? 2 * between(1, 6) : between(1, 9);
    if (is_even)
      given.insert({{"lda", 12}, {"ldb", 12}, {"ldc", 12}, {"transa", 111}, {"transb", 111}});
    if (routine.domain == "blas")
      given["alpha"] = 0.75;
    return problem(routine, given);
  }

  void expect_the_bits_of_lone_calls(const std::vector<Problem> &batch) {
    // In a factorisation, lanes part by their alignment, which the simulator's cannot.
    const bool may_misalign = site.has_public_names || batch[0].routine->is({"gemm"});
    const std::vector<Problem> together = by_mgpu(batch, may_misalign && round % 3 == 2);
    for (size_t i = 0; i < batch.size() && !HasFailure(); ++i) {
      const Problem alone = by_mgpu(batch[i]);
      EXPECT_EQ(together[i].outcome, alone.outcome);
      for (const auto &[name, array] : alone.arrays)
        EXPECT_TRUE(array.bytes == together[i][name].bytes)
            << name << " of lane " << i << ", " << alone.describe();
    }
  }
};

TEST_P(LanesTest, OneBadMatrixDoesNotDisturbItsWave) {
  for_routines({"gemm", "getrf", "potrf"}, 10, [&](const Routine &routine) {
    std::vector<Problem> batch = alike(small(routine), lanes);
    batch[7]["a"].fill([](Int, Int) { return Wide(INFINITY); });
    batch[40]["a"].fill([](Int, Int) { return Wide(0); });
    expect_the_bits_of_lone_calls(batch);
  });
}

TEST_P(LanesTest, OneLaneMayHaveOtherSizes) {
  for_routines({"gemm"}, 6, [&](const Routine &routine) {
    std::vector<Problem> batch = alike(small(routine), lanes);
    batch[between(0, lanes - 1)] = problem(routine, {{"m", 5}, {"n", 3}, {"k", 2}, {"alpha", 2}});
    expect_the_bits_of_lone_calls(batch);
  });
}

TEST_P(LanesTest, EachLaneMayHaveItsOwnRoutineAndSizes) {
  if (!site.has_public_names)
    GTEST_SKIP() << "the simulator's lanes cannot part";
  std::vector<Problem> batch;
  for_routines({}, 1, [&](const Routine &routine) {
    round = 2;
    batch.push_back(problem(routine));
  });
  expect_the_bits_of_lone_calls(batch);
}

MGPU_TEST_AT_ALL_SITES(LanesTest);

} // namespace
} // namespace mgpu::test
