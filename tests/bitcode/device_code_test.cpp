// What the user's device link makes of the archive.
#include "tests/bitcode/toolchain.hpp"

namespace mgpu::test {
namespace {

using testing::ContainsRegex;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

struct Precision {
  const char *letter, *type;
  int largest_order;
};
constexpr Precision precisions[] = {
    {"s", "float", 8}, {"d", "double", 8}, {"c", "float _Complex", 4}, {"z", "double _Complex", 4}};

class FixedSize : public Toolchain,
                  public testing::WithParamInterface<std::tuple<std::string, int>> {
protected:
  void expect_only_registers(const std::string &program, int kernels, int order) {
    SCOPED_TRACE(order);
    link(architecture, "programs/" + program + " -DP=" + precision.letter +
                           " '-DT=" + precision.type + "' -DN=" + std::to_string(order));
    EXPECT_EQ(calls(), 0);
    EXPECT_EQ(scratch_bytes_of_kernels(architecture), std::vector(kernels, 0));
  }

  const std::string architecture = std::get<0>(GetParam());
  const Precision precision = precisions[std::get<1>(GetParam())];
};

TEST_P(FixedSize, LeavesNoCallAndNoScratch) {
  for (int order = 1; order <= precision.largest_order; ++order)
    expect_only_registers("fixed_size.c", 2, order);
}

TEST_P(FixedSize, SolvesInRegistersWithThePlugin) {
  expect_only_registers("fixed_solves.c" + pkg_config, 1, precision.largest_order);
}

TEST_P(FixedSize, InvertsInRegistersWithThePlugin) {
  expect_only_registers("fixed_inverse.c" + pkg_config, 1, precision.largest_order - 1);
}

INSTANTIATE_TEST_SUITE_P(
    On, FixedSize,
    testing::Combine(testing::ValuesIn(buildable({"gfx90a", "gfx942", "gfx1100", "sm_90"})),
                     testing::Range(0, 4)),
    [](const auto &each) {
      return std::get<0>(each.param) + "_" + precisions[std::get<1>(each.param)].letter;
    });
GTEST_ALLOW_UNINSTANTIATED_PARAMETERIZED_TEST(FixedSize);

class EachGpu : public Toolchain, public testing::WithParamInterface<std::string> {};

TEST_P(EachGpu, ATeamUsesTheMatrixInstructionOfAListedTarget) {
  const std::map<std::string, std::string> instructions = {{"gfx90a", "v_mfma_f64_16x16x4"},
                                                           {"gfx942", "v_mfma_f64_16x16x4"},
                                                           {"sm_80", "mma.sync.aligned.m8n8k4"},
                                                           {"sm_90", "mma.sync.aligned.m16n8k4"}};
  const std::string target = GetParam().substr(0, GetParam().find(':'));
  link(GetParam(), "programs/any_size.c -DTEAM" + pkg_config);
  if (instructions.contains(target) && is_built(target))
    EXPECT_THAT(device_code(), HasSubstr(instructions.at(target)));
  else
    EXPECT_THAT(device_code(), Not(ContainsRegex("v_mfma|mma\\.sync")));
}

// gfx1031 and sm_75 take the generic images. LLVM 19 has no OpenMP runtime for gfx1200.
INSTANTIATE_TEST_SUITE_P(On, EachGpu,
                         testing::ValuesIn(buildable({"gfx908", "gfx90a", "gfx90a:xnack+", "gfx942",
                                                      "gfx1030", "gfx1031", "gfx1100", "sm_75",
                                                      "sm_80", "sm_90"})),
                         architecture_name);
GTEST_ALLOW_UNINSTANTIATED_PARAMETERIZED_TEST(EachGpu);

class EachVendor : public EachGpu {};

TEST_P(EachVendor, AThreadFindsThreeAxesInRegisters) {
  for (const std::string source : {"programs/fixed_axes.c", "programs/fixed_axes.c -DSVD"}) {
    link(GetParam(), source + pkg_config);
    EXPECT_EQ(calls(), 0) << source;
    EXPECT_EQ(scratch_bytes_of_kernels(GetParam()), std::vector{0}) << source;
  }
}

TEST_P(EachVendor, NamesStayUndefinedUntilTheLink) {
  succeed(compiler(GetParam()) + "-c programs/any_size.c");
  EXPECT_THAT(succeed("nm any_size.o"),
              testing::AllOf(HasSubstr("U cblas_dgemm"), HasSubstr("U dgetrf_")));
  link(GetParam(), "any_size.o");
  EXPECT_THAT(device_code(), Not(ContainsRegex("[^_](cblas_dgemm[^\"]|dgetrf_)|forked_region")));
}

TEST_P(EachVendor, CheckingRunTimeArgumentsCostsAtMostAPrintf) {
  link(GetParam(), "programs/any_size.c");
  const bool prints = GetParam().starts_with("sm_");
  EXPECT_EQ(calls(), prints ? 2 : 0);
  EXPECT_THAT(scratch_bytes_of_kernels(GetParam()), ElementsAre(prints ? 16 : 0));
}

TEST_P(EachVendor, LocalArraysOfADeviceFunctionStayPrivate) {
  link(GetParam(), "programs/solve.c");
  EXPECT_THAT(device_code(), Not(HasSubstr("alloc_shared")));
  EXPECT_EQ(calls(), 0);
}

TEST_P(EachVendor, CAndFortranCallersShareALinkThatNamesTheLibraryTwice) {
  link(GetParam(), "programs/solve.c programs/fortran_style.c -lmgpu");
  EXPECT_EQ(calls(), 0);
}

TEST_P(EachVendor, TheUsersOwnDefinitionWins) {
  link(GetParam(), "programs/own_dgemm.c");
  EXPECT_THAT(device_code(), ContainsRegex("0[dx]40590000")); // the constant 100
}

TEST_P(EachVendor, EveryOptimisationLevelLinks) {
  for (const std::string level :
       {"-O0 -Wl,--opt-level=O2", "-O1 -Wl,--opt-level=O2", "-O3", "-Os", "-O2 -g"})
    link(GetParam(), "programs/team_and_thread.c " + level);
}

TEST_P(EachVendor, TheRuntimeMayComeBeforeTheLibrary) {
  link(GetParam(), "programs/team_and_thread.c -lomptarget.devicertl");
}

INSTANTIATE_TEST_SUITE_P(On, EachVendor, testing::ValuesIn(buildable({"gfx942", "sm_90"})),
                         architecture_name);
GTEST_ALLOW_UNINSTANTIATED_PARAMETERIZED_TEST(EachVendor);

} // namespace
} // namespace mgpu::test
