// mgpu.hpp, in users' compilers.
#include "tests/bitcode/toolchain.hpp"

namespace mgpu::test {
namespace {

using testing::Each;
using testing::HasSubstr;

class Cpp : public Toolchain {};

TEST_F(Cpp, IsCleanCpp17ForGcc) {
  succeed("g++ -std=c++17 -Wall -Wextra -pedantic -Werror -Wno-unknown-pragmas programs/views.cpp" +
          pkg_config + "-o program && ./program");
}

TEST_F(Cpp, AWrongTypeGivesOneShortError) {
  const std::pair<std::string, std::string> cases[] = {
      {"gemm(0, 1, a, a, 0, a)", "the first argument is a scope"},
      {"gemm(team, 1, p, a, 0, a)", "an array goes in a view"},
      {"getrf(team, matrix<int, 2, 2>(pivots), pivots)", "elements are float, double"},
      {"gemm(team, 1, matrix<float>(), a, 0, a)", "different element types"},
      {"potrf(team, a)", "needs lower() or upper()"},
      {"getrf(team, transposed(a), pivots)", "cannot be transposed"},
      {"getrf(team, matrix<const double>(), pivots)", "an output is a view of const"},
      {"gemm(team, 1, a, matrix<double, 2, 2, row_major>(p), 0, a)", "different layouts"},
      {"gemm(team, 1, a, matrix<double, 3, 2>(p), 0, a)", "sizes of the views do not fit"},
      {"matmul(team, 1, matrix<float>(), matrix<float>(), 0, matrix<float>())",
       "for floats, call gemm"},
      {"matmul(team, 1, matrix<f16>(), matrix<bf16>(), 0, matrix<float>())",
       "the factors have the same type"},
      {"getrf(stream(p), a, pivots)", "needs a pointer for the info"}};
  for (const auto &[call, message] : cases) {
    succeed("echo '#include <mgpu.hpp>\nusing namespace mgpu;\n"
            "int f(double *p, int *pivots, matrix<double, 2, 2> a) { return " +
            call + "; }' > wrong.cpp");
    for (const std::string compiler : {"g++", "\"$LLVM\"/bin/clang++"}) {
      shell(compiler + R"( -std=c++17 -fsyntax-only -I"$PREFIX"/include wrong.cpp 2> log)");
      const std::string log = succeed("cat log");
      EXPECT_THAT(log, HasSubstr(message));
      EXPECT_EQ(count("grep error: log"), 1) << log;
      EXPECT_LE(count("cat log"), 16) << log;
    }
  }
}

TEST_F(Cpp, BindsInAHipKernel) {
  if (buildable({"gfx90a"}).empty())
    GTEST_SKIP() << "no AMD target is built";
  succeed(kernel_compiler("gfx90a") + "-std=c++17 -x hip programs/views.hip" +
          R"( -L"$PREFIX"/lib -lmgpu -lamdhip64 -Wl,--save-temps -o program)");
  EXPECT_EQ(calls(), 0);
  EXPECT_THAT(device_code(), HasSubstr("v_sqrt_f32"));
}

class CppOnADevice : public Toolchain, public testing::WithParamInterface<std::string> {};

TEST_P(CppOnADevice, FixedSizesStayInRegisters) {
  if (GetParam() == "host")
    GTEST_SKIP() << "a CPU has a stack";
  link(GetParam(), "programs/views.cpp -DTHREADS_ONLY -lstdc++" + pkg_config);
  EXPECT_EQ(calls(), 0);
  EXPECT_THAT(scratch_bytes_of_kernels(GetParam()), Each(0));
}

TEST_P(CppOnADevice, Runs) {
  link(GetParam(), "programs/views.cpp -lstdc++" + pkg_config);
  if (GetParam() != "host" && !has_gpu(GetParam()))
    GTEST_SKIP() << "no GPU";
  succeed("OMP_TARGET_OFFLOAD=mandatory ./program");
}

INSTANTIATE_TEST_SUITE_P(On, CppOnADevice,
                         testing::ValuesIn(buildable({"host", "gfx942", "sm_90"})),
                         architecture_name);

} // namespace
} // namespace mgpu::test
