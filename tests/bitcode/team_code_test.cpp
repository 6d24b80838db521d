// What the device link makes of team calls and collective calls.
#include "tests/bitcode/toolchain.hpp"

namespace mgpu::test {
namespace {

using testing::ContainsRegex;
using testing::HasSubstr;
using testing::Not;

class TeamCalls : public Toolchain {
protected:
  void SetUp() override {
    if (!is_built("sm_90"))
      GTEST_SKIP() << "sm_90 is not built";
  }

  // Only a team uses the matrix instruction.
  bool is_by_a_team(const std::string &flags) const {
    link("sm_90", "programs/any_size.c -DTEAM " + flags);
    return device_code().find("mma.sync") != std::string::npos;
  }

  // Leaves a changed copy of the device runtime in this folder, where -L. finds it.
  void edit_runtime(const std::string &edit) const {
    succeed(R"(PATH="$LLVM"/bin:$PATH && llvm-dis -o - "$LLVM"/lib/libomptarget-nvptx-sm_90.bc |)"
            " sed '" +
            edit +
            "' | llvm-as -o runtime.bc && clang-offload-packager -o runtime.bin "
            "--image=file=runtime.bc,triple=nvptx64-nvidia-cuda,arch=sm_90,kind=openmp && "
            "clang -c -x c /dev/null -Xclang -fembed-offload-object=runtime.bin -o runtime.o && "
            "ar rc libomptarget.devicertl.a runtime.o");
  }
};

TEST_F(TeamCalls, NeedThePluginToVerifyTheRuntime) {
  EXPECT_FALSE(is_by_a_team(""));
  edit_runtime("");
  EXPECT_TRUE(is_by_a_team("-L." + pkg_config));
}

TEST_F(TeamCalls, LeaveAloneARuntimeWithAnotherLayout) {
  edit_runtime(R"(/^%.*TeamStateTy" = type/s/ptr }/ptr, i32 }/)");
  EXPECT_FALSE(is_by_a_team("-L." + pkg_config));
}

TEST_F(TeamCalls, LeaveAloneARuntimeWithAFlagOfItsOwn) {
  edit_runtime("s/_ZL9ThreadDST/main_thread_is_ready/g");
  EXPECT_FALSE(is_by_a_team("-L." + pkg_config));
}

TEST_F(TeamCalls, GiveTheWorkersTheConstantsThatAllShare) {
  const auto arguments_read = [&](const std::string &flags) {
    link("sm_90", "programs/team_sizes.c " + flags + pkg_config);
    return count(R"(sed -n 's/.*ld\.shared.*mgpu_arena+//p' program.*.s | sort -u)");
  };
  const int with_two_calls = arguments_read("");
  EXPECT_EQ(calls(), 0);
  EXPECT_LT(arguments_read("-DONCE"), with_two_calls);
}

TEST_F(TeamCalls, KeepALargeThreadLimit) {
  succeed("sed 's/omp target teams distribute/& thread_limit(1024)/' programs/any_size.c > a.c");
  link("sm_90", "a.c -DTEAM" + pkg_config);
  EXPECT_THAT(device_code(), testing::AllOf(HasSubstr("mma.sync"), HasSubstr(".maxntid 1024")));
}

// A processor has 64 barriers, and a block takes all up to its highest.
TEST_F(TeamCalls, TakeTheLowestBarriersUnlessOtherCodeMayShareThem) {
  link("sm_90", "programs/any_size.c -DTEAM" + pkg_config);
  EXPECT_THAT(device_code(), testing::AllOf(ContainsRegex("barrier\\.sync\\s+2"),
                                            Not(ContainsRegex("barrier\\.sync\\s+[78]"))));
  succeed(
      R"(sed 's/^ *cblas_dgemm/__asm__ volatile("\/* a barrier *\/"); &/' programs/any_size.c > a.c)");
  link("sm_90", "a.c -DTEAM" + pkg_config);
  EXPECT_THAT(device_code(), ContainsRegex("barrier\\.sync\\s+8"));
}

TEST_F(TeamCalls, OfUnknownSizeBoundTheRegistersUnlessTheAuthorHas) {
  succeed("sed 's/omp target teams distribute/& thread_limit(128)/' programs/any_size.c > a.c");
  link("sm_90", "a.c -DTEAM" + pkg_config);
  EXPECT_THAT(device_code(), HasSubstr(".minnctapersm 4"));
  link("sm_90", "programs/any_size.c" + pkg_config); // a thread's calls need all of them
  EXPECT_THAT(device_code(), Not(HasSubstr(".minnctapersm")));
  succeed(
      "sed 's/bounds__(256)/bounds__(128, 3)/' programs/kernels.hip > a.cu && rm program.* && " +
      kernel_compiler("sm_90") + "a.cu" + pkg_config +
      R"( -L"$CUDA"/targets/x86_64-linux/lib -lcudart_static -Wl,--save-temps -o program)");
  EXPECT_THAT(device_code(), HasSubstr(".minnctapersm 3"));
}

TEST_F(TeamCalls, KeepTheStoresThatOpenMpsOptimiserOverlooks) {
  const auto optimised = [&](const std::string &flags) {
    return succeed(R"("$LLVM"/bin/opt -S -passes=openmp-opt programs/joined_addresses.ll )" +
                   flags);
  };
  EXPECT_THAT(optimised(""), Not(HasSubstr("2222")));
  EXPECT_THAT(optimised(R"(-load-pass-plugin=$(ls "$PREFIX"/lib/mgpu/plugin-* | head -1))"),
              HasSubstr("2222"));
}

class StatelessKernels : public Toolchain, public testing::WithParamInterface<std::string> {};

// Nothing but its link tells this kernel from OpenMP's.
TEST_P(StatelessKernels, NeverWakeOrAwaitATeamBesideOpenMp) {
  const bool is_amd = GetParam().starts_with("gfx");
  succeed(kernel_compiler(GetParam()) + (is_amd ? "-x hip" : "-x cuda") +
          " -nogpuinc -nogpulib -c programs/without_headers.hip");
  link(GetParam(), "programs/team_and_thread.c without_headers.o "
                   "-Wl,--unresolved-symbols=ignore-all" +
                       pkg_config);
  const std::string kernel = succeed(is_amd ? "sed -n '/^each:/,/^.Lfunc_end/p' program.*.s"
                                            : "sed -n '/entry each(/,/^}/p' program.*.s");
  EXPECT_THAT(kernel, ContainsRegex("fma|v_add_f64"));
  EXPECT_THAT(kernel, Not(ContainsRegex(R"(s_barrier|ds_read|ds_load|barrier\.sync|\.shared)")));
}

INSTANTIATE_TEST_SUITE_P(On, StatelessKernels,
                         testing::ValuesIn(buildable({"gfx90a", "gfx942", "sm_90"})),
                         architecture_name);
GTEST_ALLOW_UNINSTANTIATED_PARAMETERIZED_TEST(StatelessKernels);

class AmdsTeamBarrier : public Toolchain, public testing::WithParamInterface<std::string> {};

// No emulator shows a missing fence. Each barrier needs one before its flag, and one after it.
TEST_P(AmdsTeamBarrier, HasItsOwnFences) {
  link(GetParam(), "programs/team_sizes.c -DONCE" + pkg_config);
  const auto instructions = [&](const std::string &pattern) {
    return count(R"("$LLVM"/bin/llvm-dis -o - program.*.postopt.bc | grep -E ')" + pattern + "'");
  };
  const int barriers = instructions("store volatile i64 -7046029254386353131");
  EXPECT_GT(barriers, 0);
  EXPECT_GE(instructions(R"(fence syncscope\("workgroup"\) acq_rel)"), 2 * barriers);
  EXPECT_THAT(device_code(), Not(HasSubstr("s_sleep"))); // as the runtime's barrier does
}

INSTANTIATE_TEST_SUITE_P(On, AmdsTeamBarrier,
                         testing::ValuesIn(buildable({"gfx908", "gfx90a", "gfx942", "gfx1030",
                                                      "gfx1100"})),
                         architecture_name);
GTEST_ALLOW_UNINSTANTIATED_PARAMETERIZED_TEST(AmdsTeamBarrier);

} // namespace
} // namespace mgpu::test
