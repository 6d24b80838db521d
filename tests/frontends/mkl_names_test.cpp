// oneMKL's spellings of the copies of matrices. The suite calls the one that its header leads to.
#include <gmock/gmock.h>
#include <mgpu_standard.h>

namespace {

TEST(MklNames, TheLowerCaseNameTakesValuesAndThatWithAnUnderscoreReferences) {
  const std::vector<double> a{1, 2, 3, 4, 5, 6};
  std::vector<double> by_value(6), by_reference(6);
  mkl_domatcopy('c', 't', 2, 3, 2, a.data(), 2, by_value.data(), 3);
  EXPECT_THAT(by_value, testing::ElementsAre(2, 6, 10, 4, 8, 12));
  const int two = 2, three = 3;
  const double alpha = 2;
  mkl_domatcopy_("R", "T", &three, &two, &alpha, a.data(), &two, by_reference.data(), &three);
  EXPECT_EQ(by_reference, by_value);
}

TEST(MklNames, ASizeBeyondTheIntegersIsRefusedAndNotCutShort) {
  double a = 1;
  EXPECT_EXIT(mkl_dimatcopy('C', 'N', (size_t(1) << 32U) + 1, 1, 2, &a, 1, 1),
              testing::ExitedWithCode(1), "mkl_dimatcopy, argument 3 ");
}

} // namespace
