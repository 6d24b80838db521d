// Fortran programs, built as docs/fortran.md says to.
#include "tests/bitcode/toolchain.hpp"

namespace mgpu::test {
namespace {

using testing::AllOf;
using testing::ContainsRegex;
using testing::HasSubstr;

const std::string module_source = " $(pkg-config --variable=module mgpu) ";

class Flang : public Toolchain, public testing::WithParamInterface<std::string> {
protected:
  void SetUp() override {
    if (std::string(FLANG).empty())
      GTEST_SKIP() << "MGPU_FLANG is not set";
  }

  bool is_nvidia() const { return GetParam().starts_with("sm_"); }

  static std::string command(const std::string &arguments) {
    return R"(PATH="$CUDA"/bin:$PATH )" FLANG " -O2 -fopenmp -fopenmp-version=52 --offload-arch=" +
           GetParam() + (GetParam().starts_with("gfx") ? " -nogpulib " : " ") + arguments +
           " $(pkg-config --cflags --libs mgpu-flang) -o program";
  }

  void build_and_run(const std::string &arguments) const {
    EXPECT_THAT(
        succeed(command(arguments)),
        ContainsRegex("^(warning: (OpenMP support for|Mapping `do concurrent`)[^\n]*\n)*$"));
    succeed("OMP_TARGET_OFFLOAD=disabled OMP_NUM_THREADS=3 ./program");
    run_on(GetParam());
  }
};

TEST_P(Flang, PlainCallsWork) { build_and_run("programs/legacy.f90"); }

TEST_P(Flang, LowPrecisionWorks) { build_and_run(module_source + "programs/matmul/narrow.f90"); }

TEST_P(Flang, TheModuleWorks) { build_and_run(module_source + "programs/with_module.f90"); }

TEST_P(Flang, HostCallsGetTheDeviceAddressOfEachKindOfArray) {
  for (const std::string level : {"-O0 -g", "-O2"})
    build_and_run(level + " programs/device_addresses.f90");
}

TEST_P(Flang, ArrayStatementsAndIntrinsicsMatchTheHostsRuntime) {
  build_and_run("programs/array_intrinsics.f90");
}

TEST_P(Flang, ArrayStatementsAndIntrinsicsWorkUnoptimised) {
  build_and_run("-O0 -g programs/array_intrinsics.f90");
}

TEST_P(Flang, IntrinsicsWork) { build_and_run("-cpp programs/intrinsics.f90"); }

TEST_P(Flang, LoopsRunEachIterationOnce) { build_and_run("programs/loops.f90"); }

TEST_P(Flang, CallsAreInlinedWithTheirConstants) {
  succeed(command("-cpp -shared -fPIC programs/fixed_size.f90 -Wl,--save-temps"));
  // On AMD, as in C, a team's workers run a function of their own, with a stack.
  EXPECT_THAT(scratch_bytes_of_kernels(GetParam()),
              AllOf(testing::SizeIs(2), testing::Contains(0).Times(is_nvidia() ? 2 : 1)));
  const std::string code =
      succeed(is_nvidia() ? "cat program.*.s" : R"("$LLVM"/bin/llvm-objdump -d *.img)");
  EXPECT_THAT(code,
              testing::Not(ContainsRegex("bad_trans|dgesv_>|dgemm_>|func.* (dgesv_|dgemm_|exp)")));
  if (is_built(GetParam()))
    EXPECT_THAT(code, ContainsRegex(R"(mma\.sync|v_mfma_f64)"));
}

TEST_P(Flang, RegionsMixParallelConstructsAndStatements) {
  build_and_run("programs/mixed_regions.f90");
}

TEST_P(Flang, MatmulAndSectionsAreRight) { build_and_run("programs/products.f90"); }

TEST_P(Flang, TemporariesOfAnySizeWork) { build_and_run("programs/temporaries.f90"); }

TEST_P(Flang, RegionsProductsAndTemporariesWorkUnoptimised) {
  for (const std::string name : {"mixed_regions", "products", "temporaries"})
    build_and_run("-O0 -g programs/" + name + ".f90");
}

TEST_P(Flang, DoConcurrentMakesCalls) {
  build_and_run("-fdo-concurrent-to-openmp=device" + module_source + "programs/concurrent.f90");
}

TEST_P(Flang, SharedSectionsAreWrittenInPlaceOrRefused) {
  build_and_run("-cpp" + module_source + "programs/shared_sections.f90");
  const Outcome outcome = shell("./program with-gaps");
  EXPECT_NE(outcome.status, 0);
  if (is_nvidia() || !has_gpu(GetParam())) // AMD's kernels cannot print
    EXPECT_THAT(outcome.output, HasSubstr("a collective call cannot write to this section"));
}

TEST_P(Flang, ArraySyntaxNeedsNoCopyAndNoHeap) {
  succeed(command("-shared -fPIC programs/array_syntax.f90 -Wl,--save-temps"));
  const std::string code =
      succeed(is_nvidia() ? "cat program.*.s" : R"("$LLVM"/bin/llvm-objdump -dt *.img)");
  EXPECT_THAT(code, testing::Not(ContainsRegex("mgpu_device_heap|CopyIn")));
  if (is_built(GetParam()))
    EXPECT_THAT(code, ContainsRegex(R"(mma\.sync|v_mfma_f64)"));
}

TEST_P(Flang, AProcedureWithoutDeviceCodeIsNamed) {
  const Outcome outcome =
      shell(command("programs/undeclared/procedures.f90 programs/undeclared/region.f90"));
  EXPECT_NE(outcome.status, 0);
  EXPECT_THAT(outcome.output, HasSubstr("calls halve of module procedures, which has no device"));
  EXPECT_THAT(outcome.output, HasSubstr("calls negate, which has no device"));
}

INSTANTIATE_TEST_SUITE_P(On, Flang, testing::ValuesIn(buildable({"gfx90a", "gfx942", "sm_90"})),
                         architecture_name);
GTEST_ALLOW_UNINSTANTIATED_PARAMETERIZED_TEST(Flang);

class Gfortran : public Toolchain {
protected:
  void build(const std::string &arguments) const {
    succeed("gfortran -O2 -o program " + arguments + R"( -L"$PREFIX"/lib -lmgpu)");
  }
};

TEST_F(Gfortran, HostCallsNeedTheArchiveAlone) {
  build("programs/legacy.f90");
  succeed("./program");
  build("-fopenmp -foffload=disable" + module_source + "programs/with_module.f90");
  succeed("./program");
}

TEST_F(Gfortran, HostCallsTakeDevicePointers) {
  if (!is_built("sm_90"))
    GTEST_SKIP() << "sm_90 is not built";
  build(R"(programs/device_pointers.f90 -L"$CUDA"/targets/x86_64-linux/lib -lcudart_static)");
  if (!has_gpu("sm_90"))
    GTEST_SKIP() << "no GPU";
  succeed("./program");
}

} // namespace
} // namespace mgpu::test
