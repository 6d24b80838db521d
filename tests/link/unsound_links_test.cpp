// Links in which some kernel does not set up the OpenMP state that the library sees. A standard
// name must then be the calling thread's work, and a collective must not link.
#include "tests/link/toolchain.hpp"

namespace mgpu::test {
namespace {

using testing::HasSubstr;
using testing::Not;

constexpr const char *unknown_team = "cannot know their team in this link";

class WithoutLto : public Toolchain {
protected:
  void SetUp() override {
    if (buildable({"sm_90"}).empty())
      GTEST_SKIP() << "no NVIDIA target is built";
  }

  const std::string program = R"(-fno-offload-lto --libomptarget-nvptx-bc-path="$LLVM"/lib )"
                              "programs/team_and_thread.c";
};

TEST_F(WithoutLto, TheCallingThreadComputes) {
  link("sm_90", program + " -DNO_COLLECTIVE");
  const std::string body = succeed("sed -n '/func cblas_dgemm($/,/^}/p' program.*.s");
  EXPECT_THAT(body, HasSubstr("fma.rn.f64"));
  EXPECT_THAT(body, Not(HasSubstr("forked_region")));
}

TEST_F(WithoutLto, ACollectiveDoesNotLink) {
  const Outcome outcome = shell(compiler("sm_90") + program + libraries("sm_90"));
  EXPECT_NE(outcome.status, 0);
  EXPECT_THAT(outcome.output, HasSubstr(unknown_team));
}

class WithHip : public Toolchain {
protected:
  void SetUp() override {
    if (buildable({"gfx90a"}).empty())
      GTEST_SKIP() << "no AMD target is built";
  }

  void compile_kernel(const std::string &flags) const {
    succeed(kernel_compiler("gfx90a") + "-x hip -c programs/kernel.hip " + flags);
  }
};

TEST_F(WithHip, BesideOpenMpTheChoiceHangsOnHipsMarker) {
  compile_kernel("");
  link("gfx90a", "programs/team_and_thread.c -DNO_COLLECTIVE kernel.o -lamdhip64");
  EXPECT_THAT(succeed("sed -n '/^hip_kernel:/,/^.Lfunc_end/p' program.*.s"),
              testing::AnyOf(HasSubstr("__cxa_deleted_virtual"), Not(HasSubstr("s_barrier"))));
}

TEST_F(WithHip, BesideOpenMpACollectiveDoesNotLink) {
  compile_kernel("-DCOLLECTIVE");
  const Outcome outcome =
      shell(compiler("gfx90a") + "programs/solve.c kernel.o -lamdhip64" + libraries("gfx90a"));
  EXPECT_NE(outcome.status, 0);
  EXPECT_THAT(outcome.output, HasSubstr(unknown_team));
}

} // namespace
} // namespace mgpu::test
