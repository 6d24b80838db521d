#include "tests/support/netlib.hpp"

#include <gtest/gtest.h>
#include <mgpu_standard.h>

#include <cstring>

extern "C" {
void xerbla_(const char *routine, const int *position, size_t length);
void xerbla_array_(const char *routine, const int *length, const int *position, size_t);
}

namespace mgpu::test {
namespace {

template <class R> R by_netlib(const char *name, char letter) {
  return reinterpret_cast<R (*)(const char *, size_t)>(netlib_function(name))(&letter, 1);
}

TEST(Helpers, MachineParametersAreNetlibs) {
  for (const char letter : std::string("EeSsBPNRMULOo?")) {
    EXPECT_EQ(dlamch_(&letter), by_netlib<double>("dlamch_", letter)) << letter;
    EXPECT_EQ(LAPACKE_slamch(letter), by_netlib<float>("slamch_", letter)) << letter;
  }
}

TEST(Helpers, LsameIgnoresTheCaseOfLettersAlone) {
  EXPECT_EQ(lsame_("Upper", "u"), 1);
  EXPECT_EQ(lsame_("U", "L"), 0);
  EXPECT_EQ(LAPACKE_lsame('[', '{'), 0);
}

TEST(Helpers, Cabs1AddsTheMagnitudes) {
  const double z[] = {-3, 4};
  const float c[] = {1, -2};
  EXPECT_EQ(dcabs1_(z), 7);
  EXPECT_EQ(cblas_scabs1(c), 3);
}

TEST(Helpers, XerblaNamesTheCallersRoutineAndStops) {
  const int position = 3, length = 4;
  EXPECT_EXIT(xerbla_("DFOO  rest", &position, 6), testing::ExitedWithCode(1),
              "on entry to DFOO, argument 3 had an illegal value");
  EXPECT_EXIT(xerbla_array_("DBARrest", &length, &position, 1), testing::ExitedWithCode(1),
              "on entry to DBAR, argument 3");
}

TEST(Helpers, ABadArgumentWithAnInfoStillReturnsBesideThatXerbla) {
  EXPECT_EQ(LAPACKE_dpotrf(MGPU_COL_MAJOR, 'X', 0, nullptr, 1), -2);
}

} // namespace
} // namespace mgpu::test
