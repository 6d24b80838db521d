// Backends and definitions that are chosen in the link, target by target.
#include "tests/bitcode/toolchain.hpp"

#include <sstream>

namespace mgpu::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

constexpr const char *matrix_instruction = "v_mfma_f64";

class TwoTargets : public Toolchain {
protected:
  void SetUp() override {
    if (!is_built("gfx90a") || !is_built("gfx942"))
      GTEST_SKIP() << "gfx90a and gfx942 are not both built";
    succeed(compiler("gfx90a,gfx942") + "-DTEAM -c programs/any_size.c");
  }

  std::string code_for(const std::string &architecture) const {
    return succeed("cat $(grep -l 'amdhsa--" + architecture + "' program.*.s)");
  }
};

TEST_F(TwoTargets, OneObjectGetsABackendForEachWithTheFlagOnEitherSide) {
  for (const std::string flags : {"-lmgpu_reference_gfx90a", "-lmgpu -lmgpu_reference_gfx90a"}) {
    link("gfx90a,gfx942", "any_size.o " + flags + pkg_config);
    EXPECT_THAT(code_for("gfx90a"), AllOf(HasSubstr("v_fma"), Not(HasSubstr(matrix_instruction))));
    EXPECT_THAT(code_for("gfx942"), HasSubstr(matrix_instruction));
  }
  link("gfx90a,gfx942", "any_size.o -lmgpu_reference" + pkg_config);
  EXPECT_THAT(device_code(), Not(HasSubstr(matrix_instruction)));
}

TEST_F(TwoTargets, TheUsersDefinitionForOneWinsFromAnObjectOrAnArchive) {
  succeed(compiler("gfx90a,gfx942") +
          "-c programs/own_for_gfx90a.c -o own.o; ar rc libown.a own.o");
  for (const std::string own : {"own.o", "-L. -lown"}) {
    link("gfx90a,gfx942", "any_size.o " + own + pkg_config);
    EXPECT_THAT(code_for("gfx90a"), HasSubstr("0x40590000")); // the constant 100
    EXPECT_THAT(code_for("gfx942"),
                AllOf(HasSubstr(matrix_instruction), Not(HasSubstr("0x40590000"))));
  }
}

TEST_F(TwoTargets, CmakeSpellsIt) {
  build_with_cmake(
      "-DCMAKE_C_COMPILER=\"$LLVM\"/bin/clang -DSOURCE=any_size.c "
      "'-DCMAKE_C_FLAGS=-O2 -DTEAM -fopenmp --offload-arch=gfx90a,gfx942 -nogpulib' "
      "-DCMAKE_EXE_LINKER_FLAGS=-Wl,--save-temps -DCMAKE_C_COMPILER_WORKS=ON "
      "'-DLIBRARIES=mgpu::mgpu;omptarget.devicertl' '-DBACKENDS=gfx942=native;reference'");
  EXPECT_THAT(code_for("gfx90a"), Not(HasSubstr(matrix_instruction)));
  EXPECT_THAT(code_for("gfx942"), HasSubstr(matrix_instruction));
}

class Swapping : public Toolchain {};

TEST_F(Swapping, ASelectorServesNvidiaAndTargetsWithFeatures) {
  const std::tuple<std::string, const char *, const char *> cases[] = {
      {"sm_90", "", "mma.sync"}, {"gfx942", ":xnack+", matrix_instruction}};
  if (!is_built("sm_90") || !is_built("gfx942"))
    GTEST_SKIP() << "sm_90 and gfx942 are not both built";
  for (const auto &[target, features, instruction] : cases) {
    link(target + features, "-DTEAM programs/any_size.c -lmgpu_reference_" + target + pkg_config);
    EXPECT_THAT(device_code(), Not(HasSubstr(instruction)));
  }
}

TEST_F(Swapping, CmakeListsTheChoicesForAnUnknownTargetOrBackend) {
  const auto complaint = [&](const std::string &backends) {
    const Outcome outcome = shell(cmake_command("-DSOURCE=solve.c -DBACKENDS=" + backends) +
                                  " 2>&1 | tr -s ' \\n' ' '");
    return outcome.output;
  };
  EXPECT_THAT(complaint("gfx9=reference"), HasSubstr("Unknown target 'gfx9'. This mgpu has"));
  EXPECT_THAT(complaint("quick"), HasSubstr("The backends are native, reference, fast"));
}

TEST_F(Swapping, TheReferenceGivesTheSameBitsAtEveryCallSite) {
  if (!is_built("host"))
    GTEST_SKIP() << "the host device is not built";
  const auto hashes = [&](const std::string &setting) {
    std::istringstream lines(succeed(setting + " OMP_TARGET_OFFLOAD=mandatory ./program"));
    return std::vector<std::string>(std::istream_iterator<std::string>(lines), {});
  };
  link("host", "programs/factor_bits.c");
  const auto native = hashes(""), host_call_swapped = hashes("MGPU_BACKEND=reference");
  ASSERT_EQ(host_call_swapped.size(), 3U);
  const std::string &reference = host_call_swapped[2];
  EXPECT_THAT(native, testing::Each(testing::Ne(reference)));
  EXPECT_EQ(host_call_swapped[0], native[0]);

  link("host", "programs/factor_bits.c -lmgpu_reference_host");
  EXPECT_THAT(hashes(""), testing::ElementsAre(reference, reference, native[2]));
}

} // namespace
} // namespace mgpu::test
