// HIP and CUDA programs.
#include "tests/bitcode/toolchain.hpp"

namespace mgpu::test {
namespace {

using testing::AllOf;
using testing::ContainsRegex;
using testing::Each;
using testing::HasSubstr;

class HipProgram : public Toolchain, public testing::WithParamInterface<std::string> {
protected:
  void build(const std::string &flags = "") const {
    succeed(kernel_compiler(GetParam()) + "-x hip programs/kernels.hip " + flags +
            R"( -L"$PREFIX"/lib -lmgpu -lamdhip64 -Wl,--save-temps -o program)");
  }
};

TEST_P(HipProgram, InlinesTheTargetsOwnInstructionsWithNoScratch) {
  build();
  const std::string target = GetParam().substr(0, GetParam().find(':')), code = device_code();
  EXPECT_EQ(calls(), 0);
  EXPECT_THAT(scratch_bytes_of_kernels(target), AllOf(testing::SizeIs(3), Each(0)));
  EXPECT_THAT(code, HasSubstr("amdhsa--" + GetParam()));
  EXPECT_THAT(code, AllOf(HasSubstr("quad_perm:[1,0,3,2]"), HasSubstr("swizzle(SWAP,16)")));
  const bool is_cdna = target.starts_with("gfx9"), is_tuned = is_cdna && is_built(target);
  EXPECT_THAT(code, ContainsRegex(is_cdna ? "wavefront_size: +64" : "wavefront_size: +32"));
  EXPECT_EQ(code.find("v_mfma_f32_16x16x4") != std::string::npos, is_tuned);
  EXPECT_EQ(code.find("v_mfma_f64_16x16x4") != std::string::npos, is_tuned && target != "gfx908");
}

TEST_P(HipProgram, Runs) {
  if (!has_gpu(GetParam()))
    GTEST_SKIP() << "no GPU";
  for (const std::string backend : {"", "-lmgpu_reference"}) {
    build(backend);
    succeed("./program");
  }
}

class Epilogue : public Toolchain, public testing::WithParamInterface<std::string> {
protected:
  void build() const {
    const bool is_hip = GetParam().starts_with("gfx");
    succeed(kernel_compiler(GetParam()) + (is_hip ? "-x hip" : "-x cuda") +
            R"( programs/epilogue.hip -L"$PREFIX"/lib -lmgpu -Wl,--save-temps -o program )" +
            (is_hip ? "-lamdhip64" : R"(-L"$CUDA"/targets/x86_64-linux/lib -lcudart_static)"));
  }
};

TEST_P(Epilogue, IsInlinedIntoTheGridsProduct) {
  build();
  const bool is_hip = GetParam().starts_with("gfx");
  EXPECT_THAT(device_code(), HasSubstr(is_hip ? "v_max_f64" : "max.f64"));
  if (is_hip) {
    EXPECT_EQ(calls(), 0);
    EXPECT_THAT(scratch_bytes_of_kernels(GetParam()), testing::ElementsAre(0));
  } else {
    EXPECT_EQ(count(R"(grep -hA1 -E '^\s*call' program.*.s | grep -v 'call\|--\|vprintf')"), 0);
  }
}

TEST_P(Epilogue, Runs) {
  if (!has_gpu(GetParam()))
    GTEST_SKIP() << "no GPU";
  build();
  succeed("./program");
}

INSTANTIATE_TEST_SUITE_P(On, Epilogue, testing::ValuesIn(buildable({"gfx942", "gfx1100", "sm_90"})),
                         architecture_name);
GTEST_ALLOW_UNINSTANTIATED_PARAMETERIZED_TEST(Epilogue);

// gfx1031 takes the generic image.
INSTANTIATE_TEST_SUITE_P(On, HipProgram,
                         testing::ValuesIn(buildable({"gfx908", "gfx90a", "gfx90a:xnack+", "gfx942",
                                                      "gfx942:sramecc+:xnack-", "gfx1030",
                                                      "gfx1031", "gfx1100"})),
                         architecture_name);
GTEST_ALLOW_UNINSTANTIATED_PARAMETERIZED_TEST(HipProgram);

class CudaProgram : public Toolchain {
protected:
  void SetUp() override {
    if (!is_built("sm_90"))
      GTEST_SKIP() << "sm_90 is not built";
  }

  void build() const {
    succeed(kernel_compiler("sm_90") + "-x cuda programs/kernels.hip" + libraries +
            "-Wl,--save-temps");
    succeed(R"(g++ -I"$PREFIX"/include -I"$CUDA"/include programs/host_calls.cpp)" + libraries +
            "-o by_gcc");
  }

  const std::string libraries = R"( -o program -L"$PREFIX"/lib -lmgpu )"
                                R"(-L"$CUDA"/targets/x86_64-linux/lib -lcudart_static )";
};

TEST_F(CudaProgram, InlinesAllButTheReportOfABadArgument) {
  build();
  EXPECT_THAT(device_code(), HasSubstr("mma.sync.aligned.m16n8k4"));
  EXPECT_EQ(
      succeed(
          R"(grep -hA1 -E '^\s*call' program.*.s | grep -v 'call\|--' | tr -d ' \t' | sort -u)"),
      "vprintf,\n");
}

TEST_F(CudaProgram, Runs) {
  if (!has_gpu("sm_90"))
    GTEST_SKIP() << "no GPU";
  build();
  succeed("./program && ./by_gcc");
}

} // namespace
} // namespace mgpu::test
