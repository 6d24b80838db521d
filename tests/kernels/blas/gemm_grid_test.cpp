// gemm's grid form.
#include "tests/support/comparison.hpp"

namespace mgpu::test {
namespace {

class GemmGridTest : public EachRoutineAtSite {};

TEST_P(GemmGridTest, TheEpilogueGetsEachElementOnce) {
  if (!site.multiply_by_grid)
    GTEST_SKIP() << "another site has the grid form";
  for_routines({"gemm"}, 16, [&](const Routine &routine) {
    const int longest = round % 2 == 0 ? 100 : 9;
    const Problem p = problem(routine, {{"m", between(0, longest)}, {"n", between(0, longest)}});
    Problem ours = p, expected = by_netlib(p);
    expected["c"].fill([&](Int i, Int j) {
      return expected["c"](i, j) * Wide(2) + Wide(i - 3 * j + stamp_offset) / Wide(64);
    });
    const Placed a(site.memory, p["a"].bytes, 0), b(site.memory, p["b"].bytes, 0),
        c(site.memory, p["c"].bytes, 0);
    ours.set("a", a.get());
    ours.set("b", b.get());
    ours.set("c", c.get());
    site.multiply_by_grid(ours.call, between(1, 5),
                          round < 8 ? 128 : one_of({1, 20, 64, 100, 256}));
    ours["c"].bytes = c.values();
    EXPECT_TRUE(agrees(ours, expected)) << p.describe();
    EXPECT_TRUE(keeps_the_rest(p, ours)) << p.describe();
  });
}

MGPU_TEST_AT_ALL_SITES(GemmGridTest);

} // namespace
} // namespace mgpu::test
