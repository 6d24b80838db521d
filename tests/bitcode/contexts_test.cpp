// Calls among the constructs, clauses and other kernels that a program may have, linked as users
// do.
#include "tests/bitcode/toolchain.hpp"

#include <cstdlib>

namespace mgpu::test {
namespace {

using testing::HasSubstr;

struct Build {
  std::string device;
  int llvm;
  std::string level;
  bool has_pkg_config;

  std::string name() const {
    return device + "_clang" + std::to_string(llvm) + "_" + level.substr(1, 2) +
           (has_pkg_config ? "_pkg_config" : "_alone");
  }
};

std::vector<Build> builds() {
  std::vector<std::string> devices = buildable({"gfx942", "sm_90"});
  for (const std::string device : {DEVICES})
    if (std::ranges::count(devices, device) == 0)
      devices.push_back(device);
  std::vector<Build> all;
  for (const std::string &device : devices)
    for (const std::string level : {"-O0 -g", "-O1", "-O2", "-O3"}) {
      all.push_back({device, 19, level, true});
      all.push_back({device, 19, level, false});
      if (device != "host" && !std::string(FLANG).empty())
        all.push_back({device, 22, level, true}); // which links nothing without pkg-config
    }
  return all;
}

class Contexts : public Toolchain, public testing::WithParamInterface<Build> {
protected:
  const Build build = GetParam();
  const bool is_nvidia = build.device.starts_with("sm_"), is_amd = build.device.starts_with("gfx");

  std::string defines() const {
    const int wave_size = build.device == "host" ? 1 : build.device.starts_with("gfx9") ? 64 : 32;
    return " " + build.level + " -DWAVE_SIZE=" + std::to_string(wave_size) +
           " -DWITH_PLUGIN=" + std::to_string(int(build.has_pkg_config)) + " ";
  }

  std::string clang() const {
    return compiler(build.device, build.llvm) + defines() +
           (build.has_pkg_config ? "$(pkg-config --cflags mgpu) " : "");
  }

  // With what docs/linking.md asks of each kind of link.
  std::string link_command(const std::string &arguments) const {
    std::string flags = " $(pkg-config --libs mgpu)";
    if (!build.has_pkg_config)
      flags = libraries(build.device) + (build.level < "-O2" ? "-Wl,--opt-level=O2 " : "") +
              (is_nvidia && build.level.starts_with("-O0") ? "-Wl,--ptxas-arg=-O0" : "");
    return "ln -sf programs/contexts/* . && " + clang() + "main.c " + arguments + flags +
           " -Wl,--gc-sections -o program";
  }

  void link_and_run(const std::string &arguments) const {
    EXPECT_THAT(succeed(link_command(arguments)), testing::Not(HasSubstr("local memory global")));
    if (const char *folder = std::getenv("MGPU_KEEP_CONTEXTS")) {
      const std::string test = testing::UnitTest::GetInstance()->current_test_info()->name();
      succeed("cp program '" + std::string(folder) + "'/" + test.substr(0, test.find('/')) + "." +
              build.name());
    }
    run_on(build.device);
  }

  std::string object_outside_lto(const std::string &flags) const {
    succeed(clang() + R"(-fno-offload-lto --libomptarget-nvptx-bc-path="$LLVM"/lib -c )" + flags +
            " programs/contexts/outside_lto.c");
    return " outside_lto.o ";
  }
};

TEST_P(Contexts, OfOpenMp) {
  link_and_run("sequential.c parallel.c collective.c closures.cpp -fno-exceptions");
}

TEST_P(Contexts, OfBareKernels) {
  if (build.device == "host")
    GTEST_SKIP() << "ompx_bare is for GPUs";
  link_and_run("bare.c neighbours.c");
}

TEST_P(Contexts, OfHipOrCudaBesideOpenMp) {
  if (build.device == "host" || build.llvm != 19)
    GTEST_SKIP() << "clang 19 compiles HIP and CUDA, for GPUs";
  succeed(kernel_compiler(build.device) + defines() + (is_amd ? "-x hip" : "-x cuda") +
          " -c programs/contexts/kernels.hip");
  link_and_run(std::string("neighbours.c kernels.o ") +
               (is_amd ? "-lamdhip64" : R"(-L"$CUDA"/targets/x86_64-linux/lib -lcudart_static)"));
}

TEST_P(Contexts, OfAnObjectOutsideLto) {
  if (!is_nvidia || build.llvm != 19)
    GTEST_SKIP() << "only clang 19 makes one, for NVIDIA";
  const Outcome collective =
      shell(link_command("neighbours.c" + object_outside_lto("-DCOLLECTIVE")));
  EXPECT_NE(collective.status, 0);
  EXPECT_THAT(collective.output, testing::ContainsRegex("ompile .* with -foffload-lto"));
  // The plugin sees which objects make the collective calls.
  link_and_run("neighbours.c" + object_outside_lto("") +
               (build.has_pkg_config ? "" : "-DNO_COLLECTIVE"));
}

TEST_P(Contexts, OfPrivateDataOutsideLtoAreRefused) {
  if (!is_nvidia || build.llvm != 19)
    GTEST_SKIP() << "only clang 19 makes such an object, for NVIDIA";
  const Outcome outcome =
      shell(link_command("-DNO_COLLECTIVE neighbours.c" + object_outside_lto("-DPARALLEL_REGION")) +
            " && ./program");
  EXPECT_NE(outcome.status, 0);
  EXPECT_THAT(outcome.output, testing::ContainsRegex("calls mgpu.* has a parallel construct"));
}

INSTANTIATE_TEST_SUITE_P(On, Contexts, testing::ValuesIn(builds()),
                         [](const auto &each) { return each.param.name(); });

} // namespace
} // namespace mgpu::test
