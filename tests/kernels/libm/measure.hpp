// The largest error of a function, on seeded random arguments and on the special values.
#pragma once

#include "tests/kernels/libm/functions.h"

#include <gtest/gtest.h>

#include <array>
#include <functional>
#include <random>

namespace mgpu::test {

// With 11 more bits than double, and a wider range.
using Wide = long double;
using Results = std::array<Wide, 2>;

// Arguments are uniform on it, or as often of any exponent and sign if it is `open`.
struct Range {
  double low = -10, high = 10;
  bool open = true;
};

struct Case {
  Function function;
  int arguments, results;
  std::function<Results(const Sample &)> reference;
  double limit; // in ulps
  Range range = {};
  // Where a result may be the small difference of large terms, their size. It then sets the ulp.
  std::function<Wide(const Sample &, const Results &)> scale = nullptr;
  // Changes a sample so that it suits the function.
  std::function<void(Sample &, bool in_single_precision, std::mt19937_64 &)> adjust = nullptr;
  // Whether the standard leaves a result, or the sign of a zero or infinite one, open.
  std::function<bool(const Sample &, const Results &)> has_any_value = nullptr,
                                                       has_any_sign = nullptr;
};

struct Trial {
  Case what;
  bool in_single_precision;
};

std::vector<Trial> in_both_precisions(const std::vector<Case> &cases);
std::string trial_name(const testing::TestParamInfo<Trial> &each);

// Prints a line "ulps SUITE NAME ERROR". The variable SAMPLES sets the number of random arguments.
class Accuracy : public testing::TestWithParam<Trial> {};

} // namespace mgpu::test
