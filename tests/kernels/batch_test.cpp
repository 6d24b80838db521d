// The lanes of a wave that call at once may share their work. No lane's result may show it.
#include "tests/support/problem.hpp"

namespace mgpu::test {
namespace {

class BatchTest : public EachRoutineAtSite {
protected:
  static constexpr int lanes = 64;

  void SetUp() override {
    EachRoutineAtSite::SetUp();
    if (!site.compute_batch)
      GTEST_SKIP() << "a call here is not one thread's";
  }

  // The same options, sizes and spacings, with other numbers.
  std::vector<Problem> alike(const Problem &model) {
    std::map<std::string, double> given;
    for (const Argument &argument : model.routine->arguments)
      if (argument.kind != Kind::array && argument.kind != Kind::scalar)
        given[argument.name] = model.get(argument.name);
    if (model.routine->domain == "blas")
      given["alpha"] = 0.75;
    std::vector<Problem> batch;
    while (batch.size() < lanes)
      batch.push_back(problem(*model.routine, given));
    return batch;
  }

  Problem small(const Routine &routine) {
    std::map<std::string, double> given;
    const bool is_even = round % 2 == 0;
    const int order = is_even ? one_of({4, 8}) : between(1, 9);
    for (const char *name : {"m", "n", "k"})
      given[name] = round < 4 ? order : is_even ? 2 * between(1, 6) : between(1, 9);
    if (is_even)
      given.insert({{"lda", 12}, {"ldb", 12}, {"ldc", 12}, {"transa", 111}, {"transb", 111}});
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

TEST_P(BatchTest, OneBadMatrixDoesNotDisturbItsWave) {
  for_routines({"gemm", "getrf", "potrf"}, 10, [&](const Routine &routine) {
    std::vector<Problem> batch = alike(small(routine));
    batch[7]["a"].fill([](Int, Int) { return Wide(INFINITY); });
    batch[40]["a"].fill([](Int, Int) { return Wide(0); });
    expect_the_bits_of_lone_calls(batch);
  });
}

TEST_P(BatchTest, OneLaneMayHaveOtherSizes) {
  for_routines({"gemm"}, 6, [&](const Routine &routine) {
    std::vector<Problem> batch = alike(small(routine));
    batch[between(0, lanes - 1)] = problem(routine, {{"m", 5}, {"n", 3}, {"k", 2}, {"alpha", 2}});
    expect_the_bits_of_lone_calls(batch);
  });
}

TEST_P(BatchTest, EachLaneMayHaveItsOwnRoutineAndSizes) {
  if (!site.has_public_names)
    GTEST_SKIP() << "the simulator's lanes cannot part";
  std::vector<Problem> batch;
  for_routines({}, 1, [&](const Routine &routine) {
    round = 2;
    batch.push_back(problem(routine));
  });
  expect_the_bits_of_lone_calls(batch);
}

MGPU_TEST_AT_ALL_SITES(BatchTest);

} // namespace
} // namespace mgpu::test
