// Low-precision products in users' programs.
#include "tests/bitcode/toolchain.hpp"

namespace mgpu::test {
namespace {

using testing::ContainsRegex;
using testing::Each;
using testing::HasSubstr;

class MatmulInKernels : public Toolchain, public testing::WithParamInterface<std::string> {
protected:
  void build(const std::string &flags) const {
    const bool is_hip = GetParam().starts_with("gfx");
    succeed(kernel_compiler(GetParam()) + flags + (is_hip ? " -x hip" : " -x cuda") +
            R"( programs/matmul/kernels.hip -L"$PREFIX"/lib -lmgpu -Wl,--save-temps -o program )" +
            (is_hip ? "-lamdhip64" : R"(-L"$CUDA"/targets/x86_64-linux/lib -lcudart_static)"));
  }
};

TEST_P(MatmulInKernels, AKnownTypeLeavesOnlyItsOwnInstruction) {
  if (!is_built(GetParam()))
    GTEST_SKIP() << "its generic image has no matrix instruction";
  build("-DTYPE=MGPU_BFLOAT16");
  const std::string instructions =
      R"(grep -hoE 'mma.sync[^ ]*|v_(mfma|wmma)_\w*' program.*.s | sort -u)";
  EXPECT_THAT(succeed(instructions), HasSubstr("bf16"));
  EXPECT_EQ(count(instructions), 1);
  EXPECT_THAT(succeed("cat program.*.s"), ContainsRegex("ldmatrix|ds_(read|load)_b128"));
  if (GetParam().starts_with("gfx")) {
    EXPECT_EQ(calls(), 0);
    EXPECT_THAT(scratch_bytes_of_kernels(GetParam()), Each(0));
  }
}

TEST_P(MatmulInKernels, AnyTypeGivesTheProduct) {
  if (!has_gpu(GetParam()))
    GTEST_SKIP() << "no GPU";
  for (const char *type : {"", "-DTYPE=MGPU_HALF", "-DTYPE=MGPU_INT8"}) {
    build(type);
    succeed("./program");
  }
}

INSTANTIATE_TEST_SUITE_P(On, MatmulInKernels,
                         testing::ValuesIn(buildable({"gfx942", "gfx1100", "sm_90"})),
                         architecture_name);
GTEST_ALLOW_UNINSTANTIATED_PARAMETERIZED_TEST(MatmulInKernels);

class MatmulInRegions : public Toolchain, public testing::WithParamInterface<std::string> {};

TEST_P(MatmulInRegions, EachCallSiteGivesTheProduct) {
  link(GetParam(), "programs/matmul/regions.c" + pkg_config);
  run_on(GetParam());
}

INSTANTIATE_TEST_SUITE_P(On, MatmulInRegions,
                         testing::ValuesIn(buildable({"host", "gfx942", "sm_90"})),
                         architecture_name);

class MatmulOnHostArrays : public Toolchain {};

TEST_F(MatmulOnHostArrays, GoesToTheCpuLibraryWhereThatHasTheName) {
  const std::string compile = R"(gcc -I"$PREFIX"/include programs/matmul/forwarded.c )";
  succeed(compile + "-DLIBRARY -shared -fPIC -o libnarrow.so");
  succeed(compile + R"(-L. -Wl,-rpath,"$PWD" -o program)" + pkg_config + "-lnarrow");
  EXPECT_EQ(succeed("./program"), "sbgemm_ TN 1 1 2 3 4000 4 4400 5 0 6\n"
                                  "cblas_hgemm 101 111 112 1 1 2 3555 4000 4 4400 5 1 6\n5 6 8\n");
}

} // namespace
} // namespace mgpu::test
