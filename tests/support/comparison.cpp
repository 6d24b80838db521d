#include "tests/support/comparison.hpp"

#include "tests/support/extensions.hpp"

namespace mgpu::test {
namespace {

// What the routine defines only up to signs or order, or destroys. spectral_test.cpp checks the
// vectors.
bool is_comparable(const Problem &p, const std::string &name, Int i) {
  if (p.routine->is({SELECTING_ROUTINES}))
    return name == "found" || name == "b" ||
           ((name == "w" || name == "ifail") && i < p["found"](0).real());
  if (p.routine->is({GEEV_ROUTINES}))
    return false;
  if (p.routine->is({"gelsd"}))
    return name == "b" ? i < p.get("n") : name != "a";
  if (p.routine->is({EIGEN_ROUTINES, PENCIL_ROUTINES, SVD_ROUTINES}))
    return name == "w" || name == "s" || name == "b";
  if (p.routine->is({TRIDIAGONAL_EIGEN_ROUTINES}))
    return name == "d";
  if (p.routine->is(
          {"sytrd"})) // whose results are sensitive to rounding, though their product is not
    return false;
  if (p.routine->is({"gels"}))
    return name == "b" && i < p.get(is_plain(p.get<Transpose>("trans")) ? "n" : "m");
  if (p.routine->is({"gtsv"}) && name == "dl")
    return i < p.get("n") - 2;
  return !p.routine->is({"imatcopy"}) || is_defined_in_place(p, i);
}

testing::AssertionResult is_close(Wide ours, Wide expected, long double tolerance) {
  const auto is_nan = [](Wide x) { return std::isnan(x.real()) || std::isnan(x.imag()); };
  if (std::abs(ours - expected) <= tolerance || (is_nan(ours) && is_nan(expected)))
    return testing::AssertionSuccess();
  return testing::AssertionFailure() << ours << " is not " << expected;
}

} // namespace

testing::AssertionResult agrees(const Problem &ours, const Problem &theirs) {
  const double relative = 8 * (ours.order() + 4) * ours.epsilon();
  const Wide result = wide(theirs.outcome);
  if (auto close = is_close(wide(ours.outcome), result, relative * (1 + std::abs(result))); !close)
    return close << " in the result";
  testing::AssertionResult verdict = testing::AssertionSuccess();
  for (const auto &[name, array] : ours.arrays) {
    if (is_workspace(name))
      continue;
    const Array &expected = theirs[name];
    long double largest = 1;
    array.for_each([&](Int i, Int j) { largest = std::fmax(largest, std::abs(expected(i, j))); });
    array.for_each([&](Int i, Int j) {
      if (!verdict || !is_comparable(ours, name, i))
        return;
      verdict = is_close(array(i, j), expected(i, j), relative * largest);
      if (!verdict)
        verdict << " in " << name << "(" << i << ", " << j << ")";
    });
  }
  return verdict;
}

testing::AssertionResult keeps_the_rest(const Problem &before, const Problem &after) {
  for (auto [name, array] : before.arrays) {
    if (is_workspace(name))
      continue;
    if (name == "a" && before.has("jobz") && before.get<Job>("jobz") == Job::vectors)
      array.footprint.band.below = array.footprint.band.above = unbounded;
    if (!before.routine->find(name)->is_input)
      array.for_each([&](Int i, Int j) {
        const size_t size = size_of(array.type), at = array.footprint.index(i, j) * size;
        std::memcpy(&array.bytes[at], &after[name].bytes[at], size);
      });
    if (array.bytes != after[name].bytes)
      return testing::AssertionFailure() << "it wrote to a part of " << name << " that must stay";
  }
  return testing::AssertionSuccess();
}

} // namespace mgpu::test
