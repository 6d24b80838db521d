// Host arrays go to the program's own BLAS, and the variables that steer host calls.
#include "tests/bitcode/toolchain.hpp"

namespace mgpu::test {
namespace {

using testing::AllOf;
using testing::ContainsRegex;
using testing::EndsWith;
using testing::HasSubstr;
using testing::Not;
using testing::StartsWith;

constexpr const char *right_result = "c 18, pivot 1, info 0\n";

class HostBlas : public Toolchain {
protected:
  HostBlas() { succeed("gcc -shared -fPIC programs/show_blas.c -o libshow.so"); }

  void build(const std::string &compiler = "gcc", const std::string &before = "",
             const std::string &after = "") const {
    succeed(compiler + " programs/host_arrays.c -L. -Wl,-rpath,\"$PWD\" " + before +
            R"( $(PKG_CONFIG_PATH="$PREFIX"/lib/pkgconfig pkg-config --cflags --libs mgpu) )" +
            after + " -o program");
  }

  // The log shows that mgpu had the calls first, so device pointers would not reach the library.
  void expect_forwarding() const {
    const std::string output = succeed("MGPU_VERBOSE=1 ./program");
    for (const std::string name : {"dgemm_", "cblas_dgemm", "dgetrf_"})
      EXPECT_THAT(output, HasSubstr("the library's " + name));
    for (const std::string name : {"DGEMM", "cblas_dgemm", "LAPACKE_dgetrf"})
      EXPECT_THAT(output, ContainsRegex("mgpu: " + name + " [^\n]*: CPU, [^\n]*/libshow.so, "));
  }
};

TEST_F(HostBlas, PkgConfigServesBothOrdersWithEachCompilerAndLinker) {
  for (const std::string compiler :
       {"gcc", R"("$LLVM"/bin/clang)", R"("$LLVM"/bin/clang -fuse-ld=lld -Wl,--gc-sections)"}) {
    SCOPED_TRACE(compiler);
    build(compiler, "-lshow", "");
    expect_forwarding();
    build(compiler, "", "-lshow");
    expect_forwarding();
  }
  build(R"(gcc -B"$LLVM"/bin -fuse-ld=lld)", "", "-lshow");
  expect_forwarding();
}

TEST_F(HostBlas, AProgramHasOnlyTheRoutinesThatItCalls) {
  if (std::string(TARGETS) == "host")
    GTEST_SKIP() << "only a build for GPUs links with --gc-sections";
  for (const std::string linker : {"bfd", "gold"}) {
    build("gcc -fuse-ld=" + linker);
    EXPECT_THAT(succeed("nm program"), AllOf(HasSubstr(" dgetrf_\n"), Not(HasSubstr(" ddot_\n"))));
    EXPECT_EQ(succeed("./program"), right_result);
  }
}

// With --gc-sections, lld drops the table of a program's kernels unless it is told not to.
TEST_F(HostBlas, EachLinkerKeepsTheProgramsKernels) {
  if (!is_built("host"))
    GTEST_SKIP() << "the host device is not built";
  for (const std::string linker : {"bfd", "gold", "lld"}) {
    link("host", "programs/solve.c -fuse-ld=" + linker + pkg_config);
    run_on("host");
  }
}

TEST_F(HostBlas, CmakeServesBothOrders) {
  for (const std::string libraries : {"$PWD/libshow.so;mgpu::mgpu", "mgpu::mgpu;$PWD/libshow.so"}) {
    build_with_cmake("-DCMAKE_C_COMPILER=gcc -DSOURCE=host_arrays.c \"-DLIBRARIES=" + libraries +
                     "\"");
    expect_forwarding();
  }
}

TEST_F(HostBlas, ARealLapackLinksInBothOrdersWithoutNamingItsBlas) {
  for (const bool first : {true, false}) {
    build("gcc", first ? NETLIB_LAPACK : "", first ? "" : NETLIB_LAPACK);
    EXPECT_THAT(
        succeed("MGPU_VERBOSE=1 ./program"),
        AllOf(HasSubstr("liblapack.so.3, "), Not(HasSubstr("native")), EndsWith(right_result)));
  }
}

TEST_F(HostBlas, TheVariableComesBeforeTheProgramsLibraries) {
  build("gcc", "", NETLIB_LAPACK);
  EXPECT_EQ(succeed("./program"), right_result);
  succeed("gcc -shared -fPIC -DBLAS_ALONE programs/show_blas.c -o libalone.so");
  EXPECT_THAT(succeed("MGPU_HOST_BLAS=./libalone.so ./program"),
              AllOf(StartsWith("the library's dgemm_\nthe library's dgemm_\n"),
                    EndsWith("c 0, pivot 1, info 0\n")));
}

TEST_F(HostBlas, ALibraryOrRoutineThatIsAskedForAndMissingIsAnError) {
  build();
  Outcome outcome = shell("MGPU_HOST_BLAS=libnone.so ./program");
  EXPECT_NE(outcome.status, 0);
  EXPECT_THAT(outcome.output,
              HasSubstr("MGPU_HOST_BLAS names a library that does not open: libnone"));
  EXPECT_THAT(
      shell("MGPU_HOST_BLAS=" NETLIB_BLAS " ./program").output,
      AllOf(HasSubstr("nor the program's libraries have dgetrf_"), HasSubstr("info -1000")));
}

// With the archive and with the shared library, which a program may also have by another path.
TEST_F(HostBlas, ALibraryThatLeadsBackToMgpuIsAnError) {
  const std::string shared =
      R"( -L"$PREFIX"/lib -Wl,-rpath,"$PREFIX"/lib,--no-as-needed -lmgpu_host )";
  succeed(
      R"(cp "$PREFIX"/lib/libmgpu_host.so copy.so && ln -s "$PREFIX"/lib/libmgpu_host.so link.so)");
  succeed("gcc -shared -xc /dev/null -o links_it.so" + shared);
  succeed("gcc -shared -fPIC programs/blas_on_cblas.c -o calls_it.so" + shared);
  succeed(R"(gcc -I"$PREFIX"/include programs/host_arrays.c -o with_shared)" + shared);
  build();
  for (const std::string program : {"program", "with_shared"})
    for (const std::string library :
         {"libmgpu_host.so", "./copy.so", "./link.so", "./links_it.so", "./calls_it.so"}) {
      const Outcome outcome =
          shell(R"(LD_LIBRARY_PATH="$PREFIX"/lib MGPU_HOST_BLAS=)" + library + " ./" + program);
      EXPECT_EQ(WEXITSTATUS(outcome.status), 1) << program << " with " << library;
      EXPECT_THAT(outcome.output, ContainsRegex("DGEMM: [^\n]* leads back to mgpu"));
    }
}

TEST_F(HostBlas, ALapackMayCallTheSharedLibrarysBlas) {
  succeed(R"(gcc -I"$PREFIX"/include programs/host_arrays.c -o program -L"$PREFIX"/lib )"
          R"(-Wl,-rpath,"$PREFIX"/lib,--no-as-needed -lmgpu_host )" NETLIB_LAPACK);
  EXPECT_EQ(succeed("./program"), right_result);
}

TEST_F(HostBlas, ALibraryWithIntegersOfTheOtherWidthIsAnError) {
  const auto expect_refusal = [&](const std::string &command, const std::string &sizes) {
    const Outcome outcome = shell(command);
    EXPECT_EQ(WEXITSTATUS(outcome.status), 1) << command;
    for (const std::string name : {"DGETRF", "DGEMM"})
      EXPECT_THAT(outcome.output, ContainsRegex(name + ": [^\n]* takes integers of " + sizes));
  };
  succeed("gcc -shared -fPIC programs/wide_blas.c -o libwide.so");
  build();
  expect_refusal("MGPU_HOST_BLAS=./libwide.so ./program", "8 bytes, and this mgpu passes 4");
  succeed("gcc -shared -fPIC -DGEMM_ALONE programs/wide_blas.c -o libgemm.so");
  EXPECT_THAT(shell("MGPU_HOST_BLAS=./libgemm.so ./program").output,
              HasSubstr("DGEMM: ./libgemm.so takes integers of 8 bytes"));
  build("gcc", "", "-lwide");
  expect_refusal("./program", "8 bytes, and this mgpu passes 4");
  // Netlib's own calls would reach the linked one.
  expect_refusal("MGPU_HOST_BLAS=" NETLIB_LAPACK " ./program", "8 bytes");
  EXPECT_EQ(succeed("MGPU_HOST_BLAS=none ./program"), right_result);
}

TEST_F(HostBlas, TheLibraryFor8ByteIntegersRefusesOneWith4) {
  if (shell("pkg-config mgpu_ilp64").status != 0)
    GTEST_SKIP() << "MGPU_BUILD_ILP64 is off";
  const std::string compile =
      "gcc programs/host_arrays.c $(pkg-config --cflags --libs mgpu_ilp64) ";
  succeed(compile + "-o program && " + compile + NETLIB_LAPACK " -o linked");
  for (const char *command : {"MGPU_HOST_BLAS=" NETLIB_LAPACK " ./program", "./linked"})
    EXPECT_THAT(shell(command).output, HasSubstr("integers of 4 bytes, and this mgpu passes 8"));
}

TEST_F(HostBlas, AQueryAsksForTheWorkspaceThatMakesTheLibraryFast) {
  succeed("gcc programs/query.c" + pkg_config + NETLIB_LAPACK " -o program");
  EXPECT_GT(std::stoi(succeed("./program")), 500);
  EXPECT_EQ(succeed("MGPU_HOST_BLAS=none ./program"), "500\n");
}

TEST_F(HostBlas, NoneAndTheReferenceBackendDoNotForward) {
  build("gcc", "", "-lshow");
  EXPECT_EQ(succeed("MGPU_HOST_BLAS=' None' ./program"), right_result);
  EXPECT_EQ(succeed("MGPU_BACKEND=reference ./program"), right_result);
}

TEST_F(HostBlas, ALargeCallOnTheBuiltInKernelsSaysSoOnce) {
  build();
  EXPECT_EQ(succeed("./program 255"), right_result);
  EXPECT_EQ(succeed("./program 256 2>&1 | grep -c 'built-in CPU kernels'"), "1\n");
  EXPECT_EQ(succeed("MGPU_HOST_BLAS=" NETLIB_LAPACK " ./program 256"), right_result);
}

class Variables : public HostBlas {};

TEST_F(Variables, AnUnknownValueStopsTheProgramAndListsTheValidOnes) {
  build();
  const std::pair<std::string, const char *> cases[] = {
      {"MGPU_BACKEND=fast", "unknown value 'fast'; the values are native, reference, vendor"},
      {"MGPU_BACKEND=getrf=fast", "unknown value 'fast'"},
      {"MGPU_BACKEND=getrf=", "unknown value 'getrf='"},
      {"MGPU_BACKEND=xgemm=native", "unknown routine 'xgemm'"},
      {"MGPU_BACKEND==native", "a routine has its Fortran name, such as dgetrf"},
      {"MGPU_HOST_CALLS=device", "the values are auto, cpu, gpu"},
      {"MGPU_VERBOSE=yes", "the values are 0, 1"}};
  for (const auto &[setting, message] : cases) {
    const Outcome outcome = shell(setting + " ./program");
    EXPECT_NE(outcome.status, 0) << setting;
    EXPECT_THAT(outcome.output, AllOf(HasSubstr(message), Not(HasSubstr("pivot"))));
  }
}

TEST_F(Variables, BlanksCaseAndCarriageReturnsDoNotMatter) {
  build();
  EXPECT_EQ(
      succeed(
          "MGPU_BACKEND= MGPU_VERBOSE='0\r' MGPU_HOST_CALLS=' CPU' MGPU_HOST_BLAS=' ' ./program"),
      right_result);
}

TEST_F(Variables, AMisspeltNameIsPointedOut) {
  build();
  EXPECT_THAT(succeed("MGPU_BACKENDS=vendor ./program"),
              HasSubstr("unknown variable MGPU_BACKENDS"));
  EXPECT_EQ(succeed("MGPU_VERSION=1 MGPU_ROOT=/ ./program"), right_result);
}

TEST_F(Variables, TheLogPointsOutAMappedHostArray) {
  if (!is_built("host"))
    GTEST_SKIP() << "the host device is not built";
  link("host", "programs/factor_bits.c");
  EXPECT_THAT(succeed("MGPU_VERBOSE=1 ./program"),
              AllOf(HasSubstr("ipiv is a host array that is mapped to device 0"),
                    Not(HasSubstr(" a is a host array")),
                    HasSubstr("LAPACKE_dgetrf m=40 n=40 lda=40: CPU, native, ")));
}

} // namespace
} // namespace mgpu::test
