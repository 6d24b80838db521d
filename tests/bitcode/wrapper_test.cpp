// What pkg-config's -B does with compilers and toolkits that mgpu cannot serve in full.
#include "tests/bitcode/toolchain.hpp"

namespace mgpu::test {
namespace {

using testing::HasSubstr;

class WithoutPlugin : public Toolchain {
protected:
  void SetUp() override {
    if (!is_built("gfx942"))
      GTEST_SKIP() << "gfx942 is not built";
    succeed(R"(cp -r "$PREFIX"/lib/mgpu scripts && rm scripts/plugin-*.so)");
  }

  const std::string flags = R"( -Bscripts -L"$PREFIX"/lib -lmgpu -lm -o program)";
};

// At -O0 and without the runtime's name, the link needs the flags that the script adds.
TEST_F(WithoutPlugin, ALinkSaysSoOnceAndGetsTheOtherFlags) {
  succeed(compiler("gfx942,gfx90a") + "-O0 programs/solve.c" + flags + " 2> log");
  EXPECT_EQ(count("grep 'LLVM .* has no plugin.* Run mgpu-build-plugin' log"), 1);
}

TEST_F(WithoutPlugin, FlangIsRefused) {
  if (std::string(FLANG).empty())
    GTEST_SKIP() << "MGPU_FLANG is not set";
  const Outcome outcome =
      shell(FLANG " -O2 -fopenmp --offload-arch=gfx942 -nogpulib programs/loops.f90" + flags);
  EXPECT_NE(outcome.status, 0);
  EXPECT_THAT(outcome.output, HasSubstr("flang's kernels need mgpu's plugin"));
}

class WithAnOldLlvm : public Toolchain {
protected:
  // The script finds LLVM's programs beside the one that starts it, which is this shell.
  WithAnOldLlvm() {
    succeed(
        R"(mkdir bin && cp /bin/sh bin && printf '#!/bin/sh\necho AMD clang version 18.0.0git' )"
        "> bin/clang && chmod +x bin/clang && cp bin/clang bin/clang-linker-wrapper");
  }
  void SetUp() override {
    if (buildable({"gfx1031", "sm_75"}).empty())
      GTEST_SKIP() << "no GPU target is built";
  }
};

TEST_F(WithAnOldLlvm, TheLinkAndThePluginsBuildSaySo) {
  for (const std::string command :
       {R"(bin/sh -c "'$PREFIX'/lib/mgpu/clang-linker-wrapper a.o || exit")",
        R"("$PREFIX"/bin/mgpu-build-plugin bin/clang)"}) {
    const Outcome outcome = shell(command);
    EXPECT_NE(outcome.status, 0);
    EXPECT_THAT(outcome.output, HasSubstr("LLVM 18.0 is too old"));
  }
}

class WithCuda13 : public Toolchain {
protected:
  void SetUp() override {
    if (!is_built("sm_90") || !is_built("gfx942"))
      GTEST_SKIP() << "sm_90 and gfx942 are not both built";
    if (shell("/usr/local/cuda/bin/ptxas --version | grep 'release 13'").status != 0)
      GTEST_SKIP() << "/usr/local/cuda is not CUDA 13";
  }

  const std::string program = "--cuda-path=/usr/local/cuda programs/solve.c -o program";
};

TEST_F(WithCuda13, Clang19IsRefusedWithTheCure) {
  const Outcome outcome = shell("XDG_DATA_HOME=$PWD " + compiler("sm_90") + program + pkg_config);
  EXPECT_NE(outcome.status, 0);
  EXPECT_THAT(outcome.output, HasSubstr("Name a CUDA 12 toolkit with --cuda-path"));
  EXPECT_THAT(outcome.output, HasSubstr("Run mgpu-get-cuda"));
  succeed("test ! -e program");
}

TEST_F(WithCuda13, TheToolsOfMgpuGetCudaServeInstead) {
  succeed(R"(mkdir mgpu && ln -s "$CUDA" mgpu/cuda)");
  succeed("XDG_DATA_HOME=$PWD " + compiler("sm_90") + program + pkg_config);
  run_on("sm_90");
}

TEST_F(WithCuda13, AProgramLinkedWithoutTheScriptStopsWithTheCause) {
  succeed(compiler("sm_90") + program + R"( -L"$PREFIX"/lib -lmgpu -lm -Wl,-rpath,"$LLVM"/lib)");
  const Outcome outcome = shell("./program");
  EXPECT_NE(outcome.status, 0);
  EXPECT_THAT(outcome.output, HasSubstr("linked with CUDA 13's tools"));
}

TEST_F(WithCuda13, Clang22LinksACudaProgram) {
  if (sizeof CLANG_22 == 1)
    GTEST_SKIP() << "MGPU_FLANG is not set";
  succeed(CLANG_22
          " -O2 -fgpu-rdc --offload-new-driver -foffload-lto --offload-arch=sm_90 "
          "--cuda-path=/usr/local/cuda -Wno-unknown-cuda-version -x cuda programs/kernels.hip "
          "-L/usr/local/cuda/lib64 -lcudart_static -Wl,--save-temps -o program" +
          pkg_config);
  succeed("grep -qa 'release 13' *sm_90*.img");
  if (has_gpu("sm_90"))
    succeed("./program");
}

TEST_F(WithCuda13, AmdsLinksGoOn) { succeed(compiler("gfx942") + program + pkg_config); }

} // namespace
} // namespace mgpu::test
