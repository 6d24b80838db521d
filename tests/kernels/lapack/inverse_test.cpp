// Inverses at orders where a whole GPU works by blocks.
#include "tests/support/comparison.hpp"

namespace mgpu::test {
namespace {

class InverseTest : public EachRoutineAtSite {
protected:
  Problem beyond_one_block(const Routine &routine) {
    const int order = site.fixed_size > 0 ? site.fixed_size
                                          : std::min(one_of({33, 64, 65, 100}), site.largest_size);
    return problem(routine, {{"n", order}});
  }
};

TEST_P(InverseTest, MatchesNetlibBeyondOneBlock) {
  for_routines({"getri", "potri", "trtri"}, 4, [&](const Routine &routine) {
    const Problem p = beyond_one_block(routine), ours = by_mgpu(p);
    EXPECT_TRUE(agrees(ours, by_netlib(p))) << p.describe();
    EXPECT_TRUE(keeps_the_rest(p, ours)) << p.describe();
  });
}

TEST_P(InverseTest, AZeroOnTheDiagonalIsReportedAndNothingChanges) {
  for_routines({"getri", "potri", "trtri"}, 2, [&](const Routine &routine) {
    Problem p = beyond_one_block(routine);
    if (p.has("diag") && p.get<Diagonal>("diag") == Diagonal::unit)
      return;
    const Int zero = between(0, p.get("n") - 1);
    p["a"].fill([&](Int i, Int j) { return i == j && i >= zero ? Wide(0) : p["a"](i, j); });
    const Problem after = by_mgpu(p);
    EXPECT_EQ(after.outcome.re, zero + 1) << p.describe();
    EXPECT_TRUE(after["a"].bytes == p["a"].bytes) << p.describe();
  });
}

MGPU_TEST_AT_ALL_SITES(InverseTest);

} // namespace
} // namespace mgpu::test
