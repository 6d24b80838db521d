#include "tests/kernels/libm/measure.hpp"

#include <cmath>
#include <limits>

namespace mgpu::test {
namespace {

#define AS_TEXT(shape, name) #name,
const char *const names[] = {EACH_FUNCTION(AS_TEXT)};

std::string name_of(const Trial &trial) {
  return names[trial.what.function] + std::string(trial.in_single_precision ? "f" : "");
}

template <class R> std::vector<double> special_values(int arguments) {
  using L = std::numeric_limits<R>;
  std::vector<R> sizes = {0, 1, 3, L::infinity(), L::max(), L::denorm_min()};
  if (arguments < 4) {
    const R overflow = std::log(L::max());
    sizes.insert(sizes.end(), {L::min(), L::epsilon(), 0.5, 0.5 - L::epsilon() / 4, 1.5, 2, 2.5,
                               1 - L::epsilon() / 2, 1 + L::epsilon(), R(M_PI_2), R(M_PI),
                               1 / L::epsilon() + 1, overflow, overflow + R(0.5), 2 * overflow});
  }
  std::vector<double> values = {NAN};
  for (const R size : sizes)
    values.insert(values.end(), {size, -size});
  return values;
}

template <class R> R of_any_exponent(std::mt19937_64 &random) {
  using L = std::numeric_limits<R>;
  // Half of them have an exponent at which most functions still change.
  const int span = random() % 2 ? L::digits : L::max_exponent + L::digits;
  const int exponent =
      std::uniform_int_distribution(-span, std::min(span, L::max_exponent - 1))(random);
  return std::ldexp(std::uniform_real_distribution<R>(1, 2)(random), exponent) *
         (random() % 2 ? 1 : -1);
}

template <class R> std::vector<Sample> samples_for(const Case &what) {
  std::vector<Sample> samples;
  if (what.range.open) {
    const std::vector<double> values = special_values<R>(what.arguments);
    samples.resize(size_t(std::pow(values.size(), what.arguments)));
    for (size_t i = 0; i < samples.size(); ++i)
      for (size_t argument = 0, rest = i; argument < size_t(what.arguments); ++argument) {
        samples[i].in[argument] = values[rest % values.size()];
        rest /= values.size();
      }
  }
  std::mt19937_64 random(what.function);
  std::uniform_real_distribution<double> uniform(what.range.low, what.range.high);
  const char *wanted = std::getenv("SAMPLES");
  for (long i = wanted ? std::stol(wanted) : 4000; i > 0; --i) {
    Sample &sample = samples.emplace_back();
    for (int argument = 0; argument < what.arguments; ++argument)
      sample.in[argument] =
          what.range.open && random() % 2 ? of_any_exponent<R>(random) : R(uniform(random));
  }
  if (what.adjust)
    for (Sample &sample : samples)
      what.adjust(sample, sizeof(R) == sizeof(float), random);
  return samples;
}

template <class R> Wide ulps(double found, Wide exact, Wide scale, bool has_any_sign) {
  using L = std::numeric_limits<R>;
  if (std::isnan(found) || std::isnan(exact))
    return std::isnan(found) && std::isnan(exact) ? 0 : INFINITY;
  if (exact == 0 ? scale == 0 : std::isinf(exact)) {
    const bool has_sign = has_any_sign || std::signbit(found) == std::signbit(exact);
    return has_sign && std::abs(found) == std::abs(exact) ? 0 : INFINITY;
  }
  // Overflow counts as the number after the largest.
  const Wide top = std::ldexp(Wide(1), L::max_exponent);
  const Wide size = std::clamp<Wide>(std::max(std::abs(exact), scale), L::min(), L::max());
  return std::abs(std::clamp<Wide>(found, -top, top) - std::clamp(exact, -top, top)) /
         std::ldexp(Wide(L::epsilon()), std::ilogb(size));
}

template <class R> void check(const Trial &trial) {
  const Case &what = trial.what;
  std::vector<Sample> samples = samples_for<R>(what);
  if (!evaluate(what.function, trial.in_single_precision, samples.data(), long(samples.size())))
    GTEST_SKIP() << "no GPU";

  Wide largest = 0;
  int reports = 0;
  for (const Sample &sample : samples) {
    const Results exact = what.reference(sample);
    if (what.has_any_value && what.has_any_value(sample, exact))
      continue;
    for (int i = 0; i < what.results; ++i) {
      const Wide error =
          ulps<R>(sample.out[i], exact[i], what.scale ? what.scale(sample, exact) : 0,
                  what.has_any_sign && what.has_any_sign(sample, exact));
      largest = std::max(largest, error);
      if (error > what.limit && reports++ < 8)
        ADD_FAILURE() << std::setprecision(17) << name_of(trial) << " of " << sample.in[0] << " "
                      << sample.in[1] << " " << sample.in[2] << " " << sample.in[3] << ", n "
                      << sample.n << ": result " << i << " is " << sample.out[i] << ", not "
                      << exact[i] << " (" << float(error) << " ulps)";
    }
  }
  std::printf("ulps %s %s %.2Lf\n", testing::UnitTest::GetInstance()->current_test_suite()->name(),
              name_of(trial).c_str(), largest);
}

} // namespace

std::vector<Trial> in_both_precisions(const std::vector<Case> &cases) {
  std::vector<Trial> trials;
  for (const Case &what : cases)
    trials.insert(trials.end(), {{what, false}, {what, true}});
  return trials;
}

std::string trial_name(const testing::TestParamInfo<Trial> &each) { return name_of(each.param); }

TEST_P(Accuracy, IsWithinItsLimit) {
  (GetParam().in_single_precision ? check<float> : check<double>)(GetParam());
}

} // namespace mgpu::test
