// The ways that need one thing of mgpu's: a configuration file, and CMake's -C.
#include "tests/bitcode/toolchain.hpp"

namespace mgpu::test {
namespace {

using testing::HasSubstr;
using testing::Not;

class OneThing : public Toolchain {
protected:
  void SetUp() override {
    if (!is_built("sm_90") || !is_built("gfx942") || std::string(FLANG).empty())
      GTEST_SKIP() << "sm_90, gfx942 and flang are not all built";
    succeed(R"(mkdir mgpu && ln -s "$CUDA" mgpu/cuda)"); // where mgpu-get-cuda would leave it
  }

  std::string run(const std::string &command) const {
    return succeed("export XDG_DATA_HOME=$PWD && " + command);
  }
  void build_unchanged(const std::string &variables, const std::string &options) const {
    run(variables + R"( cmake -G Ninja -S programs/unchanged -B build )" + options +
        R"( -C "$PREFIX"/lib/cmake/mgpu/use-mgpu.cmake && ninja -C build && cp build/program .)");
    EXPECT_EQ(count("grep -r mgpu build/CMakeFiles/Export"), 0);
  }

  const std::string configuration = R"( --config="$PREFIX"/lib/mgpu/clang.cfg )";
  const std::string clang = R"("$LLVM"/bin/clang -fopenmp)" + configuration;
  const std::string clang_22 = R"("$LLVM_22"/bin/clang -fopenmp)" + configuration;
  const std::string flang = FLANG R"( -fopenmp --config="$PREFIX"/lib/mgpu/flang.cfg )";
};

TEST_F(OneThing, ServesBothVendorsInSilence) {
  for (const std::string &compiler : {clang, clang_22}) {
    const std::string command = compiler + "-O2 -Wall --offload-arch=gfx942,sm_90 ";
    EXPECT_EQ(run(command + "-c programs/solve.c && " + command + "solve.o -o program"), "");
    run_on("sm_90");
  }
}

TEST_F(OneThing, NeedsNoToolkitInSightAndNoLevel) {
  for (const std::string &compiler : {clang, clang_22}) {
    const std::string command = compiler + "--offload-arch=sm_80 --cuda-path=nowhere ";
    run(command + "-g -c programs/unchanged/solver.c");
    run(command + "solver.o programs/unchanged/main.c -llapack");
  }
}

// LLVM 19's OpenMP runtime has none of these but gfx1151.
TEST_F(OneThing, LinksCAndFortranForTodaysGpus) {
  for (const std::string gpu :
       {"gfx950", "gfx1101", "gfx1102", "gfx1150", "gfx1151", "gfx1201", "sm_100", "sm_120"}) {
    const std::string flags = "-O2 -o program --offload-arch=" + gpu;
    EXPECT_EQ(run(clang_22 + flags + " programs/solve.c"), "");
    run(flang + flags + " programs/legacy.f90");
  }
}

TEST_F(OneThing, GivesClang22AnOmpHeader) {
  run("echo '#include <omp.h>' | " + clang_22 + "-xc -fsyntax-only -");
}

TEST_F(OneThing, GivesFlangAVersionThatTheUsersReplaces) {
  const std::string version = "echo 'print *, _OPENMP' > v.F90 && " + flang + "-E v.F90 ";
  EXPECT_THAT(run(version), testing::AllOf(HasSubstr("202111"), Not(HasSubstr("warning"))));
  EXPECT_THAT(run(version + "-fopenmp-version=45"), HasSubstr("201511"));
}

TEST_F(OneThing, LetsALaterSelectorAct) {
  const std::string command = clang + "-O2 --offload-arch=gfx942 programs/solve.c ";
  run(command + "-o native && " + command + "-o swapped -lmgpu_reference");
  succeed("objcopy -O binary -j .llvm.offloading native && "
          "objcopy -O binary -j .llvm.offloading swapped && ! cmp -s native swapped");
}

TEST_F(OneThing, HasEveryHostNameWithoutOffloading) {
  // The archive comes first, so a member that the file does not ask for would be missing.
  run(R"("$LLVM"/bin/clang)" + configuration +
      "programs/standard_types.c -Wl,--no-gc-sections -o program && ./program");
  succeed(R"(grep -ho '\b[A-Za-z0-9_]*(' "$PREFIX"/include/mgpu{,_standard,_sparse_blas}.h |)"
          R"( tr -d '(' | sort -u > declared)");
  const std::string defined = " | awk '{print $NF}' | sort -u | comm -12 - declared";
  EXPECT_EQ(succeed(R"(nm --defined-only "$PREFIX"/lib/libmgpu.a 2> /dev/null)" + defined),
            succeed("nm --defined-only program" + defined));
}

TEST_F(OneThing, ServesAnUnchangedProjectInC) {
  build_unchanged(R"(CC="$LLVM"/bin/clang CFLAGS=--offload-arch=sm_90)", "-DLANGUAGE=C");
  EXPECT_EQ(count("readelf -SW program | grep llvm.offloading"), 1);
  run_on("sm_90");
}

TEST_F(OneThing, ServesAnUnchangedSharedLibraryInCpp) {
  build_unchanged(R"(CXX="$LLVM_22"/bin/clang++ CXXFLAGS='-O2 -fopenmp --offload-arch=gfx942')",
                  "-DLANGUAGE=CXX -DBUILD_SHARED_LIBS=ON");
  EXPECT_EQ(count("readelf -SW build/libsolver.so | grep llvm.offloading"), 1);
  run_on("gfx942");
}

TEST_F(OneThing, ServesAnUnchangedProjectInFortran) {
  build_unchanged("FC=" FLANG " FFLAGS='-O2 --offload-arch=sm_90'", "-DLANGUAGE=Fortran");
  EXPECT_EQ(count("readelf -SW program | grep llvm.offloading"), 1);
  run_on("sm_90");
}

TEST_F(OneThing, ServesAnUnchangedProjectWithGcc) {
  build_unchanged("CC=gcc", "-DLANGUAGE=C");
  EXPECT_THAT(succeed("MGPU_VERBOSE=1 ./program"), HasSubstr("mgpu: DGESV"));
}

TEST_F(OneThing, MgpuInfoSeesBoundNamesAndThoseOfDeviceCode) {
  if (shell(R"(test -e "$PREFIX"/bin/mgpu-info)").status != 0)
    GTEST_SKIP() << "mgpu-info is not built";
  run(clang + "--offload-arch=gfx942 -fopenmp-offload-mandatory -c programs/unchanged/solver.c");
  EXPECT_EQ(count("nm solver.o | grep dgesv"), 0);
  EXPECT_THAT(succeed(R"("$PREFIX"/bin/mgpu-info solver.o)"), HasSubstr("in mgpu  dgesv_"));

  succeed("gcc programs/unchanged/*.c -llapack" + pkg_config);
  EXPECT_THAT(shell(R"("$PREFIX"/bin/mgpu-info a.out)").output,
              HasSubstr("lacks 1\n  in mgpu  dgesv_\n  MISSING  dlapy2_\n"));
  EXPECT_THAT(shell(R"(strip a.out && "$PREFIX"/bin/mgpu-info a.out)").output,
              testing::AllOf(HasSubstr("MISSING  dlapy2_"), HasSubstr("before it is stripped")));
}

using StandardHeader = Toolchain;

TEST_F(StandardHeader, HasTheConstantsAndTypes) {
  for (const std::string compiler : {"gcc -std=c89", "g++ -xc++ -std=c++11 -DLAPACK_COMPLEX_CPP"})
    succeed(compiler + " -pedantic -Wall -Werror programs/standard_types.c" + pkg_config +
            "&& ./a.out");
}

TEST_F(StandardHeader, LeavesAProgramsOwn) {
  const std::string compile = "| gcc -xc -fsyntax-only -Werror -" + pkg_config;
  succeed(R"(printf '#define CblasColMajor 102\n#define lapack_int int\n#include <mgpu_standard.h>
#define CblasNoTrans 111\n#define LAPACK_COL_MAJOR 102\n')" +
          compile);
  succeed(R"(printf '#include <mgpu_standard.h>\nenum { CblasColMajor = 102 };\n')" + compile +
          "-DMGPU_NO_STANDARD_TYPES");
}

} // namespace
} // namespace mgpu::test
