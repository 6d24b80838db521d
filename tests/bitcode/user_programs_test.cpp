// Programs that are built from the installed files, and run.
#include "tests/bitcode/toolchain.hpp"

namespace mgpu::test {
namespace {

using testing::HasSubstr;
using testing::Not;

void expect_both_reports_and_a_stop(const Outcome &outcome) {
  EXPECT_NE(outcome.status, 0);
  EXPECT_THAT(outcome.output, HasSubstr("on entry to DGETRF, argument 4 had an illegal value"));
  EXPECT_THAT(outcome.output, HasSubstr("info -4, a 1"));
  EXPECT_THAT(outcome.output, HasSubstr("on entry to cblas_dgemm, argument 9 had an illegal"));
  EXPECT_THAT(outcome.output, Not(HasSubstr("went on")));
}

class OnTheHost : public Toolchain {
protected:
  void build(const std::string &source, const std::string &more = "") const {
    succeed(R"(gcc -I"$PREFIX"/include programs/)" + source +
            R"( -L"$PREFIX"/lib -lmgpu -o program )" + more);
  }
};

TEST_F(OnTheHost, GccNeedsNoOtherLibraryAndNoGpuRuntimeIsLoaded) {
  build("solve.c");
  succeed("LD_DEBUG=libs ./program 2> log");
  EXPECT_THAT(succeed("grep 'calling init' log"),
              Not(testing::ContainsRegex("libcuda|libhsa|libamdhip")));
}

TEST_F(OnTheHost, ASharedLibraryCanHoldItWithEachLinker) {
  for (const std::string linker : {"bfd", "gold", "lld"}) {
    build("solve.c", R"(-B"$LLVM"/bin -shared -fPIC -Wl,--no-undefined -fuse-ld=)" + linker);
    succeed("mv program libmain.so && gcc ./libmain.so -o program && ./program");
  }
}

TEST_F(OnTheHost, GccsOpenMpRunsTeamCalls) {
  build("team_and_thread.c", "-fopenmp -foffload=disable");
  succeed("OMP_NUM_THREADS=3 ./program");
}

TEST_F(OnTheHost, ABadArgumentIsReportedEvenBesideASharedBlas) {
  build("bad_argument.c", "-Wl,--no-as-needed " NETLIB_BLAS);
  expect_both_reports_and_a_stop(shell("./program"));
}

TEST_F(OnTheHost, HeadersAreStrictCAndLiveBesideCblas) {
  succeed(R"(gcc -std=c89 -pedantic -Wall -Werror -fsyntax-only "$PREFIX"/include/mgpu*.h)");
  succeed(R"(g++ -Wall -Werror -fsyntax-only -include cblas.h -x c++ "$PREFIX"/include/mgpu.h)");
}

class OnADevice : public Toolchain, public testing::WithParamInterface<std::string> {
protected:
  void SetUp() override {
    if (GetParam() != "host" && !has_gpu(GetParam()))
      GTEST_SKIP() << "no GPU";
  }

  const std::string run = "OMP_TARGET_OFFLOAD=mandatory ./program";
};

TEST_P(OnADevice, ProgramsRunAtEveryOptimisationLevel) {
  for (const std::string level :
       {"-O0 -Wl,--opt-level=O2", "-O1 -Wl,--opt-level=O2", "-O2 -DNESTED", "-O3 -ffast-math"}) {
    link(GetParam(), "programs/team_and_thread.c " + level);
    succeed(run);
  }
}

TEST_P(OnADevice, TeamCallsKeepTheirOwnConstants) {
  link(GetParam(), "programs/team_sizes.c" + pkg_config);
  succeed(run);
}

TEST_P(OnADevice, CAndFortranStyleCallersRun) {
  link(GetParam(), "programs/solve.c programs/fortran_style.c -lmgpu");
  succeed(run);
}

TEST_P(OnADevice, TheUsersOwnDefinitionRuns) {
  link(GetParam(), "programs/own_dgemm.c");
  succeed(run);
}

TEST_P(OnADevice, ABadArgumentIsReportedAndStopsGemm) {
  link(GetParam(), "programs/bad_argument.c");
  expect_both_reports_and_a_stop(shell(run + " in-a-region"));
}

TEST_P(OnADevice, ACollectiveCallStopsAtAPrivateOutput) {
  if (GetParam() == "host")
    GTEST_SKIP() << "a CPU's threads reach each other's arrays";
  link(GetParam(), "programs/private_output.c");
  const Outcome outcome = shell(run);
  EXPECT_NE(outcome.status, 0);
  EXPECT_THAT(outcome.output, HasSubstr("mgpu_team_dgetrf writes to an array that is private"));
}

TEST_P(OnADevice, TheReferenceBackendNamesARowWithABadIndex) {
  link(GetParam(), "programs/bad_indices.c -lmgpu_reference");
  const std::string output = succeed(run);
  EXPECT_THAT(output, HasSubstr("info -9, x 2"));
  EXPECT_THAT(output, HasSubstr("row 2, counted from 1, has a column out of range"));
}

INSTANTIATE_TEST_SUITE_P(On, OnADevice, testing::Values(DEVICES), architecture_name);

} // namespace
} // namespace mgpu::test
