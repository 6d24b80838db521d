// All of libm links, from each language and with each kind of flags. It also runs.
#include "tests/bitcode/toolchain.hpp"

namespace mgpu::test {
namespace {

using testing::ContainsRegex;
using testing::HasSubstr;
using testing::Not;

const std::string all_of_libm = "programs/all_of_libm.c -DON_NVIDIA=0 -w ";
const std::string cmath = "programs/cmath.cpp -lstdc++ ";

class Libm : public Toolchain, public testing::WithParamInterface<std::string> {
protected:
  bool is_nvidia() const { return GetParam().starts_with("sm_"); }

  void link_and_run(const std::string &arguments) const {
    link(GetParam(), arguments);
    run_on(GetParam());
  }
};

TEST_P(Libm, CWorksAtEveryOptimisationLevel) {
  for (const char *level : {"-O0 -g", "-O1 -g", "-O2", "-Os", "-O3 -ffast-math"})
    link_and_run(all_of_libm + level + pkg_config);
}

TEST_P(Libm, CppWorksWithAndWithoutClangsHeaders) {
  for (const char *flags : {"-O0", "-O2", "-O2 -nogpuinc", "-O3 -ffast-math -std=c++20"})
    link_and_run(cmath + flags + pkg_config);
}

TEST_P(Libm, TheHostKeepsTheSystemsFunctions) {
  link(GetParam(), "programs/single_precision.c" + pkg_config);
  EXPECT_THAT(succeed(R"("$LLVM"/bin/llvm-nm program)"), HasSubstr(" U sinf@GLIBC"));
}

TEST_P(Libm, TheCmakeTargetCarriesTheFlags) {
  const std::string command = compiler(GetParam());
  build_with_cmake(R"(-DCMAKE_C_COMPILER="$LLVM"/bin/clang -DCMAKE_C_COMPILER_WORKS=ON )"
                   R"(-DCMAKE_BUILD_RPATH="$LLVM"/lib -DSOURCE=late_binding.c )"
                   R"(-DLIBRARIES=mgpu::mgpu -DCMAKE_EXE_LINKER_FLAGS=-Wl,--save-temps )"
                   R"(-DCMAKE_C_FLAGS="$(echo -DCASE=square)" +
                   command.substr(command.find(' ')) + ")\"");
  if (GetParam() != "host")
    EXPECT_EQ(count(R"(grep -hE '^\s*(v_(fma|mul)_f64|(fma|mul)\S*\.f64)' program.*.s)"), 1);
}

INSTANTIATE_TEST_SUITE_P(On, Libm, testing::ValuesIn(buildable({"host", "gfx942", "sm_90"})),
                         architecture_name);

class LibmOnAGpu : public Libm {};

// With these flags, the object has the vendor's spellings undefined.
TEST_P(LibmOnAGpu, ObjectsFromClangsHeadersLink) {
  succeed(compiler(GetParam()) + "-nogpulib -DFEWER_FLAGS -c -o early.o " + all_of_libm);
  link_and_run("early.o" + pkg_config);
}

TEST_P(LibmOnAGpu, HipAndCudaKernelsWork) {
  const std::string language =
      is_nvidia() ? R"(-x cuda -L"$CUDA"/targets/x86_64-linux/lib -lcudart_static )"
                  : "-x hip -lamdhip64 ";
  for (const char *flags : {"", "-DMGPU_LATE_MATH"}) {
    succeed(kernel_compiler(GetParam()) + language + flags + " programs/cmath.cpp -o program" +
            pkg_config);
    run_on(GetParam());
  }
}

// With the C flags, for which flang leaves PTX and not bitcode.
TEST_P(LibmOnAGpu, FortranIntrinsicsWorkWithoutMgpuFlang) {
  const std::string nvidia = R"(-DON_NVIDIA -mmlir --math-runtime=precise )"
                             R"(-Xoffload-linker "$CUDA"/nvvm/libdevice/libdevice.10.bc )";
  succeed(R"(PATH="$CUDA"/bin:$PATH )" FLANG R"( -cpp -O2 -fopenmp -nogpulib --offload-arch=)" +
          GetParam() + " programs/intrinsics.f90 -o program " + (is_nvidia() ? nvidia : "") +
          pkg_config + R"(-L"$LLVM_22"/lib -L"$LLVM"/lib -lomptarget.devicertl)");
  run_on(GetParam());
}

TEST_P(LibmOnAGpu, TheFastBackendUsesTheHardwaresSine) {
  const auto uses_instruction = ContainsRegex(R"(v_sin_f32|sin\.approx)");
  link(GetParam(), "programs/single_precision.c" + pkg_config);
  EXPECT_THAT(device_code(), Not(uses_instruction));
  for (const std::string &selector : {std::string("-lmgpu_fast"), "-lmgpu_fast_" + GetParam()}) {
    if (selector != "-lmgpu_fast" && !is_built(GetParam()))
      continue;
    link_and_run("programs/single_precision.c" + pkg_config + selector);
    EXPECT_THAT(device_code(), uses_instruction);
  }
}

INSTANTIATE_TEST_SUITE_P(On, LibmOnAGpu, testing::ValuesIn(buildable({"gfx942", "sm_90"})),
                         architecture_name);
GTEST_ALLOW_UNINSTANTIATED_PARAMETERIZED_TEST(LibmOnAGpu);

class LibmOnAmd : public Libm {};

// LLVM 19 has no OpenMP runtime for some of these GPUs, so the program is HIP.
TEST_P(LibmOnAmd, TheArchiveAloneServesEachGpu) {
  succeed(kernel_compiler(GetParam()) + R"(-x hip programs/cmath.cpp -L"$PREFIX"/lib -lmgpu )" +
          "-lamdhip64 -Wl,--save-temps -o program");
  run_on(GetParam());
  const std::string number = GetParam().substr(3);
  const size_t last = number.size() - 1;
  const int version = std::stoi(number.substr(0, last - 1)) * 1000 +
                      (number[last - 1] - '0') * 100 + std::stoi(number.substr(last), nullptr, 16);
  EXPECT_THAT(succeed(R"("$LLVM"/bin/llvm-dis -o - program.*.postlink.bc | grep ^@__oclc_ISA)"),
              HasSubstr("i32 " + std::to_string(version) + ","));
}

INSTANTIATE_TEST_SUITE_P(On, LibmOnAmd,
                         testing::ValuesIn(buildable({"gfx906", "gfx908", "gfx90a", "gfx942",
                                                      "gfx1030", "gfx1100"})),
                         architecture_name);
GTEST_ALLOW_UNINSTANTIATED_PARAMETERIZED_TEST(LibmOnAmd);

class LibmOnGfx90a : public Libm {};

TEST_P(LibmOnGfx90a, OpenMpNeedsTheArchiveAlone) {
  // Clang turns some functions into intrinsics, which need the plugin, unless they may set errno.
  for (const std::string &program : {all_of_libm + "-DFEWER_FLAGS", cmath + "-fmath-errno",
                                     all_of_libm + "-DFEWER_FLAGS -nogpuinc"})
    link_and_run(program);
}

TEST_P(LibmOnGfx90a, RocmsDeviceLibrariesGiveNoDuplicates) {
  std::string with_rocm = compiler(GetParam());
  with_rocm.replace(with_rocm.find("-nogpulib"), 9, R"(--rocm-device-lib-path="$DEVICE_LIBS")");
  for (const std::string &flags : {libraries(GetParam()), pkg_config})
    succeed(with_rocm + "-mcode-object-version=4 -DFEWER_FLAGS -o program " + all_of_libm + flags);
  link(GetParam(),
       all_of_libm + pkg_config +
           R"(-Wl,--bitcode-library=openmp-amdgcn-amd-amdhsa-gfx90a="$DEVICE_LIBS"/ocml.bc)");
}

TEST_P(LibmOnGfx90a, TheFastBackendIsChosenPerTargetWithoutThePlugin) {
  if (!is_built("gfx90a"))
    GTEST_SKIP() << "gfx90a is not built";
  link("gfx90a,gfx942", "programs/single_precision.c -lmgpu_fast_gfx90a");
  EXPECT_THAT(succeed("cat program.*gfx90a.s"), HasSubstr("v_sin_f32"));
  EXPECT_THAT(succeed("cat program.*gfx942.s"), Not(HasSubstr("v_sin_f32")));
}

TEST_P(LibmOnGfx90a, PrintfLinksWithAWarning) {
  succeed(
      R"(printf '#include <stdio.h>\nint main() {\n#pragma omp target\nprintf("%%d", 1);\n}' > a.c)");
  EXPECT_THAT(succeed(compiler(GetParam()) + "-O0 a.c" + pkg_config), HasSubstr("prints nothing"));
}

INSTANTIATE_TEST_SUITE_P(On, LibmOnGfx90a, testing::ValuesIn(buildable({"gfx90a"})),
                         architecture_name);
GTEST_ALLOW_UNINSTANTIATED_PARAMETERIZED_TEST(LibmOnGfx90a);

class LibmOnNvidia : public Libm {};

TEST_P(LibmOnNvidia, AnObjectWithoutLtoLinks) {
  link_and_run(R"(-fno-offload-lto --libomptarget-nvptx-bc-path="$LLVM"/lib -DFEWER_FLAGS )" +
               all_of_libm + pkg_config);
}

TEST_P(LibmOnNvidia, TheInstallationHasNoLibdevice) {
  // A function of libdevice. Bitcode from this LLVM holds its name as plain text.
  const std::string name = "__internal_trig_reduction_slowpathd";
  link(GetParam(), "programs/late_binding.c -DCASE=once" + pkg_config);
  succeed("grep -q " + name + " program.*.postopt.bc");
  EXPECT_EQ(count("grep -rl " + name + R"( "$PREFIX")"), 0);
}

TEST_P(LibmOnNvidia, AMissingLibdeviceIsNamed) {
  succeed(compiler(GetParam()) + "-c programs/single_precision.c $(pkg-config --cflags mgpu)");
  const Outcome outcome =
      shell(compiler(GetParam()) + "single_precision.o -Wl,--cuda-path=/nowhere" + pkg_config);
  EXPECT_NE(outcome.status, 0);
  EXPECT_THAT(outcome.output, HasSubstr("needs CUDA's libdevice, /nowhere/nvvm/libdevice"));
}

INSTANTIATE_TEST_SUITE_P(On, LibmOnNvidia, testing::ValuesIn(buildable({"sm_90"})),
                         architecture_name);
GTEST_ALLOW_UNINSTANTIATED_PARAMETERIZED_TEST(LibmOnNvidia);

} // namespace
} // namespace mgpu::test
