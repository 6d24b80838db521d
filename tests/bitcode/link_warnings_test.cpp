// What the device link says about constant arguments.
#include "tests/bitcode/toolchain.hpp"

namespace mgpu::test {
namespace {

using testing::HasSubstr;
using testing::StartsWith;

class LinkWarnings : public Toolchain, public testing::WithParamInterface<std::string> {
protected:
  std::string warnings(const std::string &flags) const {
    succeed(compiler(GetParam()) + "programs/constant_arguments.c " + flags +
            libraries(GetParam()) + "-o program 2> log");
    // An AMD link without the plugin also names LLVM 19's spill fault, whatever its calls.
    return succeed("sed -n '/93526/d; s/.*warning.*mgpu: //p' log | sort -u");
  }

  const std::string team = R"('-DREGION="omp target teams distribute"' )";
};

TEST_P(LinkWarnings, NameTheRoutineAndTheArgument) {
  EXPECT_EQ(warnings("-DLDA=7"), "argument lda of dgemm has an illegal value\n");
  EXPECT_EQ(warnings(R"('-DTRANSA="X"')"), "argument transa of dgemm has an illegal value\n");
  EXPECT_EQ(warnings("'-DCALL=LAPACKE_dgetrf(102, 8, 8, c, 7, pivots)'"),
            "argument lda of dgetrf has an illegal value\n");
}

TEST_P(LinkWarnings, NeedNoOtherArgumentToBeConstant) {
  EXPECT_EQ(warnings(team + "-DK=n -DLDA=7"), "argument lda of dgemm has an illegal value\n");
}

TEST_P(LinkWarnings, SpareCallsThatMayBeRight) {
  for (const std::string flags :
       {"", "-DM=n -DK=n -DLDA=4",
        // Wrong only on paths that the program may never take.
        "'-DLDA=(n > 3 ? 8 : 0)'", R"('-DTRANSA=(n > 3 ? "N" : "?")')",
        // Right only for a transposed matrix.
        R"(-DK=4 -DLDA=4 '-DTRANSA=(n > 3 ? "T" : "N")')",
        "'-DCALL=if (m > 8) LAPACKE_dgetrf(102, m - 9, m, c, 1, pivots)'"})
    EXPECT_EQ(warnings(flags + " -O3"), "") << flags;
}

TEST_P(LinkWarnings, StayAwayWhereTheLinkOptimisesLittle) {
  EXPECT_EQ(warnings("-O0" + pkg_config), "");
  if (!GetParam().starts_with("gfx")) // where LLVM 19 fails at this level
    EXPECT_EQ(warnings("-O1 '-DCALL=LAPACKE_dgetrf(102, m, m, c, m, pivots)'"), "");
}

TEST_P(LinkWarnings, SuggestAHostCallForAHugeTeamCall) {
  const std::string hint = warnings(team + "-DM=2048 -DK=2048");
  EXPECT_THAT(hint, StartsWith("dgemm is called with sizes far too large for one team"));
  EXPECT_THAT(hint, HasSubstr("on the host with device pointers"));
  EXPECT_EQ(warnings(team + "-DM=256 -DK=256"), "");
  EXPECT_EQ(warnings(team + "-DM=n -DK=n"), "");
}

INSTANTIATE_TEST_SUITE_P(On, LinkWarnings,
                         testing::ValuesIn(buildable({"host", "gfx942", "sm_90"})),
                         architecture_name);

} // namespace
} // namespace mgpu::test
