// gels at sizes where a whole GPU chooses by the data between blocks and a scaled solution.
#include "tests/support/comparison.hpp"

namespace mgpu::test {
namespace {

class LeastSquaresTest : public EachRoutineAtSite {
protected:
  // Tall and wide in turn.
  Problem large(const Routine &routine) {
    const auto limited = [&](int side) {
      return site.fixed_size > 0 ? site.fixed_size : std::min(side, site.largest_size);
    };
    const int longer = limited(between(60, 70)), shorter = limited(between(20, 40));
    return problem(routine, {{"m", round % 2 == 0 ? longer : shorter},
                             {"n", round % 2 == 0 ? shorter : longer},
                             {"nrhs", limited(between(1, 5))}});
  }
};

TEST_P(LeastSquaresTest, MatchesNetlib) {
  for_routines({"gels"}, 8, [&](const Routine &routine) {
    const Problem p = large(routine), ours = by_mgpu(p);
    EXPECT_TRUE(agrees(ours, by_netlib(p))) << p.describe();
    EXPECT_TRUE(keeps_the_rest(p, ours)) << p.describe();
  });
}

TEST_P(LeastSquaresTest, AZeroMatrixGivesZerosAndAZeroLineIsReported) {
  for_routines({"gels"}, 4, [&](const Routine &routine) {
    Problem p = large(routine);
    const bool is_all_zero = round < 2, is_tall = p.get("m") >= p.get("n");
    const Int line = between(0, std::min(p.get("m"), p.get("n")) - 1);
    p["a"].fill([&](Int i, Int j) {
      return is_all_zero || (is_tall ? j : i) == line ? Wide(0) : p["a"](i, j);
    });
    const Problem after = by_mgpu(p);
    EXPECT_EQ(after.outcome.re, is_all_zero ? 0 : line + 1) << p.describe();
    if (is_all_zero)
      after["b"].for_each([&](Int i, Int j) { EXPECT_EQ(after["b"](i, j), Wide(0)); });
  });
}

MGPU_TEST_AT_ALL_SITES(LeastSquaresTest);

} // namespace
} // namespace mgpu::test
