#include "tests/support/property.hpp"

#include <charconv>

namespace mgpu::test {
namespace {

std::pair<int, int> first_and_last_seed() {
  const char *const text = std::getenv("MGPU_PROPERTY_SEEDS");
  if (!text)
    return {0, 0};
  const char *const end = text + std::strlen(text);
  int first = 0;
  std::from_chars_result read = std::from_chars(text, end, first);
  int last = first;
  if (*read.ptr == '-')
    read = std::from_chars(read.ptr + 1, end, last);
  if (read.ec != std::errc() || read.ptr != end || last < first)
    throw std::invalid_argument("MGPU_PROPERTY_SEEDS must be a number, or a range such as 1-500");
  return {first, last};
}

} // namespace

testing::AssertionResult is_within(const Problem &p, const Full &ours, const Full &expected,
                                   const Full::Element &unit) {
  const long double tolerance = 8 * (p.order() + 4) * p.epsilon();
  for (Int j = 0; j < ours.cols; ++j)
    for (Int i = 0; i < ours.rows; ++i) {
      const long double error = std::abs(ours(i, j) - expected(i, j));
      const long double bound = tolerance * unit(i, j).real();
      if (!std::isfinite(error) || !(error <= bound))
        return testing::AssertionFailure()
               << "element (" << i << ", " << j << ") is " << ours(i, j) << ", not within " << bound
               << " of " << expected(i, j) << ", for " << p.describe();
    }
  return testing::AssertionSuccess();
}

void PropertyAtSite::for_cases(std::initializer_list<const char *> keys, int cases,
                               const std::function<bool(const Routine &, HardMatrices &)> &judge) {
  const auto [first, last] = first_and_last_seed();
  for (Offset seed = first; seed <= last && !HasFailure() && !IsSkipped(); ++seed) {
    SCOPED_TRACE("MGPU_PROPERTY_SEEDS=" + std::to_string(seed));
    for_routines(keys, cases, [&](const Routine &routine) {
      const std::string name =
          site.name + ' ' + routine.name + ' ' + std::to_string(seed) + ' ' + std::to_string(round);
      random.seed(std::hash<std::string>{}(name));
      HardMatrices hard(random, routine.precision);
      for (int draws = 0; !judge(routine, hard); ++draws)
        ASSERT_LT(draws, 1000) << "Netlib solves none of these problems";
    });
  }
}

Int PropertyAtSite::order() {
  if (site.fixed_size > 0)
    return site.fixed_size;
  const int limits[] = {3, 5, 9, site.launches_kernels || between(0, 3) == 0 ? 40 : 18};
  return between(round % 4 == 0 ? 1 : 2, min(limits[round % 4], site.largest_size));
}

Problem PropertyAtSite::solved(const Problem &p) {
  const bool has_batches = p.routine->is({"getrf", "getrs", "gesv", "getri", "potrf", "potrs",
                                          "gtsv", "geqrf", "syev", SVD_ROUTINES, GEEV_ROUTINES});
  if (!site.compute_batch || !has_batches || between(0, 1) == 0)
    return by_mgpu(p);
  return by_batch({{alike(p, 1)[0], p}}, false)[1];
}

} // namespace mgpu::test
