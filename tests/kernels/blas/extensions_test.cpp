// What is particular to the copies and sums of matrices.
#include "tests/support/comparison.hpp"

namespace mgpu::test {
namespace {

class ExtensionsTest : public EachRoutineAtSite {
protected:
  void expect_defined_result(const Problem &p) {
    const Problem ours = by_mgpu(p);
    EXPECT_TRUE(agrees(ours, by_netlib(p))) << p.describe();
    EXPECT_TRUE(keeps_the_rest(p, ours)) << p.describe();
  }
};

// Odd and even numbers of tiles on a whole GPU.
TEST_P(ExtensionsTest, ASquareIsTransposedInItsPlace) {
  static constexpr int orders[] = {1, 5, 32, 33, 70, 97};
  for_routines({"imatcopy"}, std::size(orders), [&](const Routine &routine) {
    const int n = orders[round], ld = n + between(0, 2);
    const auto op = int(one_of({MatrixOp::transpose, MatrixOp::adjoint}));
    expect_defined_result(problem(
        routine, {{"trans", op}, {"m", n}, {"n", n}, {"lda", ld}, {"ldb", ld}, {"alpha", -2}}));
  });
}

// Without padding, all moves form cycles. With much of it, most form short chains.
TEST_P(ExtensionsTest, AnyLeadingDimensionsWorkInPlace) {
  for_routines({"imatcopy"}, 24, [&](const Routine &routine) {
    const int m = between(1, 9), n = between(1, 9);
    const auto op = one_of({MatrixOp::transpose, MatrixOp::transpose, MatrixOp::none});
    expect_defined_result(
        problem(routine, {{"ordering", int(Layout::col_major)},
                          {"trans", int(op)},
                          {"m", m},
                          {"n", n},
                          {"lda", m + one_of({0, 0, 1, 11})},
                          {"ldb", (op == MatrixOp::none ? m : n) + one_of({0, 0, 1, 11})},
                          {"alpha", 3}}));
  });
}

TEST_P(ExtensionsTest, AZeroFactorLeavesItsMatrixUnread) {
  for_routines({"omatadd"}, 2, [&](const Routine &routine) {
    Problem p = problem(routine, {{"alpha", round}, {"beta", 1 - round}, {"m", 3}, {"n", 4}});
    const Problem expected = by_netlib(p);
    const char *unread = round == 0 ? "a" : "b";
    p.arrays.erase(unread);
    p.set(unread, static_cast<void *>(nullptr));
    EXPECT_TRUE(agrees(by_mgpu(p), expected)) << p.describe();
  });
}

TEST_P(ExtensionsTest, TheOutputMayBeAnInput) {
  for_routines({"omatadd", "dgmm"}, 2, [&](const Routine &routine) {
    const int ld = site.largest_size + 3;
    Problem p = problem(routine, {{"transa", int(MatrixOp::conjugate)},
                                  {"m", min(size(1), 60)},
                                  {"n", min(size(1), 60)},
                                  {"lda", ld},
                                  {"ldc", ld}});
    p["c"].bytes = p["a"].bytes;
    const Problem expected = by_netlib(p);
    const Placed<unsigned char> shared(site.memory, p["a"].bytes, 0);
    Problem in_place = p;
    for (const char *name : {"a", "c"}) {
      in_place.arrays.erase(name);
      in_place.set(name, shared.get());
    }
    by_mgpu(in_place);
    p["c"].bytes = shared.values();
    EXPECT_TRUE(agrees(p, expected)) << p.describe();
  });
}

TEST_P(ExtensionsTest, APlainCopyKeepsInfinitiesAndSignedZeros) {
  for_routines({"omatcopy"}, 1, [&](const Routine &routine) {
    Problem p =
        problem(routine, {{"trans", int(MatrixOp::transpose)}, {"alpha", 1}, {"m", 2}, {"n", 3}});
    p["a"].set(0, 1, Wide(INFINITY, 1));
    p["a"].set(1, 2, -0.0);
    const Array b = by_mgpu(p)["b"];
    EXPECT_EQ(b(0, 1), p["a"](0, 1));
    EXPECT_TRUE(std::signbit(b(1, 2).real()));
  });
}

MGPU_TEST_AT_ALL_SITES(ExtensionsTest);

} // namespace
} // namespace mgpu::test
