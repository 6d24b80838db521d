// What the optimiser does to libm calls, with pkg-config's flags and with clang's headers alone.
#include "tests/bitcode/toolchain.hpp"

namespace mgpu::test {
namespace {

class LateBinding : public Toolchain, public testing::WithParamInterface<std::string> {
protected:
  bool is_nvidia() const { return GetParam().starts_with("sm_"); }

  void link_late(const std::string &name, const std::string &flags = "") const {
    link(GetParam(), "programs/late_binding.c -DCASE=" + name + " " + flags + pkg_config);
  }
  void link_early(const std::string &name) const {
    link(GetParam(), "programs/late_binding.c -DCASE=" + name);
  }

  // Double-precision products and sums in the linked code.
  int arithmetic() const {
    return count(
        R"(cat program.*.s | grep -E '^\s*(v_(fma|fmac|mul|add)_f64|(fma|mul|add)\S*\.f64)')");
  }

  // The kernel's own loop has none.
  int polynomial_steps_in_loops() const {
    succeed(R"("$LLVM"/bin/llvm-extract --rfunc=__omp_offloading program.*.postopt.bc -o - | )"
            R"("$LLVM"/bin/opt '-passes=instnamer,print<loops>' -S -o kernel.ll 2> loops)");
    return count(R"(grep -o 'bb[0-9]*' loops | while read -r block; do )"
                 R"(sed -n "/^$block:/,/^$/p" kernel.ll; done | grep llvm.fma.f64)");
  }
};

TEST_P(LateBinding, ConstantCallsFold) {
  link_late("constant");
  EXPECT_EQ(arithmetic(), 0);
  link_late("constant", "-DOWN_PROTOTYPES");
  EXPECT_EQ(arithmetic(), 0);
  // LLVM can evaluate the code of ocml, but not that of libdevice.
  link_early("constant");
  EXPECT_EQ(arithmetic() > 0, is_nvidia());
}

TEST_P(LateBinding, AConstantFromAnotherFileFolds) {
  succeed(compiler(GetParam()) + "-c -DELSEWHERE programs/late_binding.c -o elsewhere.o");
  link_late("constant_elsewhere", "elsewhere.o");
  EXPECT_EQ(arithmetic(), 0);
}

TEST_P(LateBinding, ThreeEqualCallsBecomeOne) {
  link_late("once");
  const int once = arithmetic();
  ASSERT_GT(once, 10);
  for (const std::string flags : {"", "-DOWN_PROTOTYPES", "-nogpuinc"}) {
    link_late("thrice", flags);
    EXPECT_LE(arithmetic(), once + 3) << flags;
  }
  link_early("thrice");
  EXPECT_GT(arithmetic(), 2 * once);
}

TEST_P(LateBinding, AnInvariantCallLeavesItsLoop) {
  link_late("varying");
  EXPECT_GT(polynomial_steps_in_loops(), 0);
  link_late("invariant");
  EXPECT_EQ(polynomial_steps_in_loops(), 0);
  EXPECT_GT(arithmetic(), 10);
  // Clang's headers declare ocml's functions pure, but inline those of libdevice at once.
  link_early("invariant");
  EXPECT_EQ(polynomial_steps_in_loops() > 0, is_nvidia());
}

TEST_P(LateBinding, ASquareBecomesAMultiply) {
  link_late("square");
  EXPECT_EQ(arithmetic(), 1);
  link_early("square");
  EXPECT_GT(arithmetic(), 50);
}

TEST_P(LateBinding, ASineAndACosineShareTheirReduction) {
  link_early("rotation");
  const int early = arithmetic();
  link_late("rotation");
  EXPECT_LT(arithmetic(), early * 4 / 5);
}

TEST_P(LateBinding, TheObjectKeepsTheStandardName) {
  const std::string bitcode =
      succeed(compiler(GetParam()) + "--offload-device-only -S -emit-llvm -o - -DCASE=once " +
              "programs/late_binding.c $(pkg-config --cflags mgpu)");
  EXPECT_THAT(bitcode, testing::ContainsRegex("declare [a-z_ ]*double @sin\\("));
}

TEST_P(LateBinding, TheUsersOwnDefinitionWins) {
  succeed("echo '_Pragma(\"omp declare target\") double sin(double x) { return x * 3; } "
          "_Pragma(\"omp end declare target\")' > own.c");
  link_late("once", "own.c");
  EXPECT_EQ(arithmetic(), 1);
}

INSTANTIATE_TEST_SUITE_P(On, LateBinding, testing::ValuesIn(buildable({"gfx90a", "sm_90"})),
                         architecture_name);
GTEST_ALLOW_UNINSTANTIATED_PARAMETERIZED_TEST(LateBinding);

} // namespace
} // namespace mgpu::test
