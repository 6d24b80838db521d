// What mgpu's bitcode becomes in links for AMD GPUs, by clang 19 and by clang 22.
#include "tests/bitcode/toolchain.hpp"

namespace mgpu::test {
namespace {

using testing::ContainsRegex;
using testing::HasSubstr;
using testing::Not;

// They take the generic image unless they are built.
std::vector<std::string> if_amd_is_built(const std::vector<std::string> &architectures) {
  return buildable({"gfx1031"}).empty() ? std::vector<std::string>() : architectures;
}

class AmdLink : public Toolchain, public testing::WithParamInterface<std::string> {
protected:
  static inline const std::string own_clang = R"("$LLVM"/bin/clang++ )", clang_22 = CLANG_22 " ",
                                  archive_alone = R"( -L"$PREFIX"/lib -lmgpu )";
  static constexpr bool has_clang_19 = __clang_major__ == 19, has_clang_22 = sizeof CLANG_22 > 1;

  static std::string hip(const std::string &clang, const std::string &arguments) {
    return clang + "-O2 -fgpu-rdc --offload-new-driver -foffload-lto -nogpulib --offload-arch=" +
           GetParam() + " -x hip " + arguments + " -lamdhip64 -Wl,--save-temps -o program";
  }
  static std::string scatter(const std::string &clang, const std::string &flags) {
    return hip(clang, "-nogpuinc programs/scatter.hip " + flags);
  }

  std::string disassembly() const {
    return succeed(
        R"("${LLVM_22:-$LLVM}"/bin/llvm-objdump -d --no-show-raw-insn *.img | sed 's|\s*//.*||')");
  }
};

class AtomicSums : public AmdLink {
protected:
  // Only gfx942 and gfx950 have float atomics that mgpu trusts with managed and pinned memory.
  void check(const std::string &clang, const std::string &libraries) const {
    succeed(scatter(clang, "-munsafe-fp-atomics" + libraries));
    const std::string code = disassembly();
    const auto has = [&](const char *pattern) {
      return testing::Value(code, ContainsRegex(pattern));
    };
    const bool by_hardware = GetParam().starts_with("gfx942") || GetParam() == "gfx950";
    EXPECT_EQ(has("(global|flat)_atomic_add_f32"), by_hardware);
    EXPECT_EQ(has("(global|flat)_atomic_add_f64"), by_hardware);
    EXPECT_EQ(has("atomic_cmpswap"), !by_hardware);
  }
};

TEST_P(AtomicSums, ReachFineGrainedMemoryUnderClang19) {
  if (!has_clang_19 || GetParam().starts_with("gfx12") || GetParam() == "gfx950")
    GTEST_SKIP() << "clang 19 does not link this";
  check(own_clang, archive_alone);
}

TEST_P(AtomicSums, ReachFineGrainedMemoryUnderClang22) {
  if (!has_clang_22)
    GTEST_SKIP() << "MGPU_FLANG is not set";
  check(clang_22, pkg_config);
}

INSTANTIATE_TEST_SUITE_P(On, AtomicSums,
                         testing::ValuesIn(buildable({"gfx908", "gfx90a", "gfx942", "gfx942:xnack+",
                                                      "gfx950", "gfx1030", "gfx1100", "gfx1201"})),
                         architecture_name);
GTEST_ALLOW_UNINSTANTIATED_PARAMETERIZED_TEST(AtomicSums);

class Gfx12ByClang19 : public AmdLink {
protected:
  void SetUp() override {
    if (!has_clang_19)
      GTEST_SKIP() << "mgpu is built by clang 22";
  }

  void expect_refusal(const std::string &command) const {
    const Outcome outcome = shell(command);
    EXPECT_NE(outcome.status, 0) << command;
    EXPECT_THAT(outcome.output, HasSubstr("Link with clang 22"));
    EXPECT_THAT(outcome.output, Not(HasSubstr("Stack dump")));
  }
};

TEST_P(Gfx12ByClang19, RefusesARoutine) {
  for (const std::string &flags :
       {archive_alone, pkg_config, pkg_config + "-O0", " -lmgpu_reference" + archive_alone})
    expect_refusal(scatter(own_clang, flags));
}

TEST_P(Gfx12ByClang19, RefusesLibm) {
  expect_refusal(hip(own_clang, "--rocm-path=/usr programs/cmath.cpp" + archive_alone));
}

TEST_P(Gfx12ByClang19, LinksHostCalls) {
  for (const std::string &flags : {archive_alone, pkg_config})
    succeed(scatter(own_clang, "-DHOST_CALL_ALONE" + flags));
}

INSTANTIATE_TEST_SUITE_P(On, Gfx12ByClang19, testing::ValuesIn(if_amd_is_built({"gfx1201"})),
                         architecture_name);
GTEST_ALLOW_UNINSTANTIATED_PARAMETERIZED_TEST(Gfx12ByClang19);

class ByClang22 : public AmdLink {
protected:
  void SetUp() override {
    if (!has_clang_22)
      GTEST_SKIP() << "MGPU_FLANG is not set";
  }

  void run() const {
    if (!has_gpu(GetParam()))
      GTEST_SKIP() << "no GPU";
    succeed("OMP_TARGET_OFFLOAD=mandatory ./program");
  }
};

class Gfx12ByClang22 : public ByClang22 {
protected:
  // Debian's HIP needs a macro that clang 22 lacks.
  void build(const std::string &arguments) const {
    succeed(hip(clang_22, R"(--rocm-path=/usr -D__AMDGCN_WAVEFRONT_SIZE=32 -I"$PREFIX"/include )" +
                              arguments));
  }
};

TEST_P(Gfx12ByClang22, InlinesRoutinesWithTheHazardWaitsAndNoScratch) {
  for (const std::string &flags : {archive_alone, pkg_config}) {
    build("programs/kernels.hip" + flags);
    EXPECT_EQ(count(R"("$LLVM"/bin/llvm-objdump -d *.img | grep s_swappc)"), 0);
    EXPECT_GT(count(R"("$LLVM"/bin/llvm-objdump -d *.img | grep s_wait_alu)"), 0);
    EXPECT_THAT(scratch_bytes_of_kernels(GetParam()), testing::ElementsAre(0, 0, 0));
  }
}

TEST_P(Gfx12ByClang22, LinksLibm) { build("programs/cmath.cpp" + pkg_config); }

TEST_P(Gfx12ByClang22, Runs) {
  if (has_gpu(GetParam()))
    build("programs/kernels.hip" + pkg_config);
  run();
}

INSTANTIATE_TEST_SUITE_P(On, Gfx12ByClang22, testing::ValuesIn(if_amd_is_built({"gfx1201"})),
                         architecture_name);
GTEST_ALLOW_UNINSTANTIATED_PARAMETERIZED_TEST(Gfx12ByClang22);

class DeviceHeap : public ByClang22 {
protected:
  void build(const std::string &arguments) const {
    succeed(clang_22 + "-x c -O2 -fopenmp -nogpulib -Wl,--save-temps -o program --offload-arch=" +
            GetParam() + " " + arguments + pkg_config);
  }
  bool has_heap() const {
    return count(R"("$LLVM"/bin/llvm-nm *.img | grep mgpu_device_heap)") > 0;
  }
};

TEST_P(DeviceHeap, ServesMallocInAnyOrderOfTheLibraries) {
  for (const std::string runtime : {"", "-lomptarget.devicertl"}) {
    build("programs/heap.c " + runtime);
    EXPECT_TRUE(has_heap());
  }
  // Before it clears a block's bits, free must have written the block back.
  if (GetParam() == "gfx942")
    EXPECT_TRUE(testing::Value(disassembly(), HasSubstr("buffer_wbl2 sc1\n\ts_waitcnt vmcnt(0)")));
}

TEST_P(DeviceHeap, IsLeftOutOfAProgramThatNeverAllocates) {
  succeed(R"(printf 'int main() {\n#pragma omp target parallel\n;\n}' > a.c)");
  build("a.c");
  EXPECT_FALSE(has_heap());
}

TEST_P(DeviceHeap, Runs) {
  if (has_gpu(GetParam()))
    build("programs/heap.c");
  run();
}

INSTANTIATE_TEST_SUITE_P(On, DeviceHeap, testing::ValuesIn(buildable({"gfx90a", "gfx942"})),
                         architecture_name);
GTEST_ALLOW_UNINSTANTIATED_PARAMETERIZED_TEST(DeviceHeap);

class ElseHoisting : public ByClang22 {
protected:
  std::string first_block(const std::string &flags) const {
    return succeed(
        clang_22 + "--target=amdgcn-amd-amdhsa -nogpulib -flto -w -mcpu=" + GetParam() +
        " programs/else_block.ll -Wl,--lto-O0,--lto-CGO2,-mllvm,-print-after=structurizecfg " +
        flags + " 2>&1 | sed -n '1,/^ *br /p'");
  }
};

TEST_P(ElseHoisting, IsPreventedInALinkWithThePlugin) {
  EXPECT_THAT(first_block(""), ContainsRegex("i64 (64|128)"));
  EXPECT_THAT(first_block(R"(-Wl,--load-pass-plugin=$(echo "$PREFIX"/lib/mgpu/plugin-22*))"),
              testing::AllOf(HasSubstr("br i1"), Not(ContainsRegex("i64 (64|128)"))));
}

TEST_P(ElseHoisting, IsNamedByALinkWithoutThePlugin) {
  const auto says = [&](const std::string &clang, const std::string &flags) {
    return succeed(scatter(clang, flags)).find("183792") != std::string::npos;
  };
  EXPECT_TRUE(says(clang_22, archive_alone));
  EXPECT_FALSE(says(clang_22, pkg_config));
  EXPECT_EQ(says(own_clang, archive_alone), !has_clang_19);
}

INSTANTIATE_TEST_SUITE_P(On, ElseHoisting, testing::ValuesIn(buildable({"gfx942"})),
                         architecture_name);
GTEST_ALLOW_UNINSTANTIATED_PARAMETERIZED_TEST(ElseHoisting);

class ScalarSpills : public AmdLink {};

// The register that holds them would itself be spilled, with all lanes switched on.
TEST_P(ScalarSpills, KeepTheirVectorRegisterInALinkWithThePlugin) {
  if (!has_clang_19)
    GTEST_SKIP() << "mgpu is built by clang 22";
  succeed(hip(own_clang, "-nogpuinc programs/spills.hip" + archive_alone));
  EXPECT_THAT(disassembly(), HasSubstr("s_or_saveexec"));
  succeed(hip(own_clang, "-nogpuinc programs/spills.hip" + pkg_config));
  EXPECT_THAT(disassembly(), testing::AllOf(HasSubstr("v_writelane"), HasSubstr("scratch_store"),
                                            Not(HasSubstr("s_or_saveexec"))));
}

TEST_P(ScalarSpills, AreNamedByLlvm19WithoutThePlugin) {
  const auto says = [&](const std::string &clang, const std::string &flags) {
    return succeed(scatter(clang, flags)).find("93526") != std::string::npos;
  };
  EXPECT_EQ(says(own_clang, archive_alone), has_clang_19);
  EXPECT_FALSE(says(own_clang, pkg_config));
  EXPECT_FALSE(has_clang_22 && says(clang_22, archive_alone));
  EXPECT_FALSE(has_clang_22 && says(clang_22, pkg_config));
}

INSTANTIATE_TEST_SUITE_P(On, ScalarSpills, testing::ValuesIn(buildable({"gfx942"})),
                         architecture_name);
GTEST_ALLOW_UNINSTANTIATED_PARAMETERIZED_TEST(ScalarSpills);

class ThreadLimit : public AmdLink {};

TEST_P(ThreadLimit, LeavesATeamItsWorkersBesideTheMainThreadsWave) {
  for (const auto &[limit, block] : {std::pair{"64", "128"}, {"96", "160"}, {"256", "256"}}) {
    succeed(std::string("sed 's/omp target teams distribute/& thread_limit(") + limit +
            ")/' programs/any_size.c > a.c");
    link(GetParam(), "a.c -DTEAM" + pkg_config);
    EXPECT_THAT(device_code(), ContainsRegex(std::string("max_flat_workgroup_size: +") + block));
    // What the runtime reads: generic mode, and the least and the most threads.
    EXPECT_THAT(
        succeed(R"("$LLVM"/bin/llvm-dis -o - program.*.postopt.bc | grep 'kernel_environment = ')"),
        HasSubstr(std::string("i8 1, i32 1, i32 ") + block));
  }
}

INSTANTIATE_TEST_SUITE_P(On, ThreadLimit, testing::ValuesIn(buildable({"gfx942"})),
                         architecture_name);
GTEST_ALLOW_UNINSTANTIATED_PARAMETERIZED_TEST(ThreadLimit);

} // namespace
} // namespace mgpu::test
