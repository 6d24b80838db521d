// Seeded random problems, in a site's memory, and comparisons that a NaN fails.
#pragma once

#include "tests/support/netlib.hpp"
#include "tests/support/site.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <complex>
#include <limits>
#include <random>

namespace mgpu::test {

// Has the range for squares of any double.
using Wide = std::complex<long double>;

template <class T> Wide wide(T x) {
  if constexpr (is_complex<T>)
    return {x.re, x.im};
  else
    return x;
}

template <class T> T number(double re, double im = 0) {
  if constexpr (is_complex<T>)
    return {Real<T>(re), Real<T>(im)};
  else
    return T(re);
}

template <class T> const T not_a_number = number<T>(NAN, NAN);
template <class T> constexpr double epsilon = std::numeric_limits<Real<T>>::epsilon();

template <class T> bool same_bits(const std::vector<T> &a, const std::vector<T> &b) {
  return a.size() == b.size() &&
         (a.empty() || std::memcmp(a.data(), b.data(), a.size() * sizeof(T)) == 0);
}

// A matrix as BLAS stores it, with NaN in its padding and nothing after its last element.
template <class T> struct Dense {
  Layout layout;
  int rows, cols, ld;
  std::vector<T> data;

  Dense(Layout layout, int rows, int cols, int padding = 0)
      : layout(layout), rows(rows), cols(cols),
        ld(std::max(1, layout == Layout::col_major ? rows : cols) + padding),
        data(rows == 0 || cols == 0 ? 0 : index(rows - 1, cols - 1) + 1, not_a_number<T>) {}

  size_t index(size_t i, size_t j) const {
    return layout == Layout::col_major ? i + j * ld : i * ld + j;
  }
  T &operator()(int i, int j) { return data[index(i, j)]; }
  T operator()(int i, int j) const { return data[index(i, j)]; }

  Dense &fill(auto element) {
    for (int j = 0; j < cols; ++j)
      for (int i = 0; i < rows; ++i)
        (*this)(i, j) = element(i, j);
    return *this;
  }
  Dense in_layout(Layout other) const { return Dense(other, rows, cols).fill(*this); }
  bool padding_is_untouched() const {
    Dense fresh = *this;
    std::ranges::fill(fresh.data, not_a_number<T>);
    return same_bits(data, fresh.fill(*this).data);
  }
};

template <class T>
testing::AssertionResult close(const Dense<T> &ours, const Dense<T> &expected, double tolerance) {
  for (int j = 0; j < ours.cols; ++j)
    for (int i = 0; i < ours.rows; ++i)
      if (!(std::abs(wide(ours(i, j)) - wide(expected(i, j))) <= tolerance))
        return testing::AssertionFailure() << "element (" << i << ", " << j << ") is "
                                           << wide(ours(i, j)) << ", not " << wide(expected(i, j));
  if (!ours.padding_is_untouched())
    return testing::AssertionFailure() << "the padding was written";
  return testing::AssertionSuccess();
}

// A copy in the site's memory, `shift` bytes past an aligned address.
template <class T> class Placed {
public:
  Placed(const Memory &memory, const std::vector<T> &values, size_t shift)
      : memory_(memory), size_(values.size()), shift_(shift),
        block_(static_cast<char *>(memory.allocate(std::max<size_t>(1, shift + bytes())))) {
    if (size_ > 0)
      memory.upload(get(), values.data(), bytes());
  }
  Placed(const Placed &) = delete;
  ~Placed() { memory_.release(block_); }

  T *get() const { return reinterpret_cast<T *>(block_ + shift_); }
  std::vector<T> values() const {
    std::vector<T> result(size_);
    if (size_ > 0)
      memory_.download(result.data(), get(), bytes());
    return result;
  }

private:
  size_t bytes() const { return size_ * sizeof(T); }

  Memory memory_;
  size_t size_, shift_;
  char *block_;
};

class AtSite : public testing::TestWithParam<Site> {
protected:
  void SetUp() override {
    if (const char *why = site.why_unavailable ? site.why_unavailable() : nullptr)
      GTEST_SKIP() << why;
  }

  template <class T> bool has_precision() const {
    return site.precisions.find(precision_letter<T>) != std::string::npos;
  }

  // Calls body.operator()<T>() `rounds` times for each precision, up to the first failure.
  void in_each_precision(int rounds, auto body) {
    const auto repeat = [&]<class T>() {
      if (!has_precision<T>())
        return;
      for (round = 0; round < rounds && !HasFailure(); ++round) {
        SCOPED_TRACE(testing::Message()
                     << "precision " << precision_letter<T> << ", round " << round);
        body.template operator()<T>();
      }
    };
    repeat.template operator()<float>();
    repeat.template operator()<double>();
    repeat.template operator()<Complex<float>>();
    repeat.template operator()<Complex<double>>();
  }

  int between(int low, int high) { return std::uniform_int_distribution(low, high)(random); }
  template <class V> V one_of(std::initializer_list<V> values) {
    return values.begin()[between(0, int(values.size()) - 1)];
  }

  // The rounds take turns at tiny sizes, middling ones, and those up to the site's largest.
  int size(int least = 0) {
    if (site.fixed_size > 0)
      return site.fixed_size;
    const int limits[] = {site.largest_size, 4, 8, std::min(40, site.largest_size)};
    const int limit = std::max(least, limits[round % 4]);
    return between(round % 4 == 0 ? std::max(least, limit / 2) : least, limit);
  }
  Layout layout() {
    return site.is_fortran() ? Layout::col_major : one_of({Layout::col_major, Layout::row_major});
  }
  Transpose transpose() {
    return one_of({Transpose::none, Transpose::plain, Transpose::conjugate});
  }
  template <class T> T value() {
    std::uniform_real_distribution<double> uniform(-1, 1);
    const double re = uniform(random);
    return number<T>(re, uniform(random));
  }
  template <class T> T scalar() { return one_of({T(0), T(1), T(-1), value<T>(), value<T>()}); }

  // Half the leading dimensions allow 16-byte accesses.
  template <class T> Dense<T> matrix(Layout layout, int rows, int cols) {
    const int length = layout == Layout::col_major ? rows : cols;
    const int padding = one_of({0, between(1, 3), -length & 3, -length & 3});
    return Dense<T>(layout, rows, cols, padding).fill([&](int, int) { return value<T>(); });
  }
  template <class T> Placed<T> place(const std::vector<T> &values) {
    return {site.memory, values, between(0, 3) == 0 ? alignof(T) : 0};
  }

  // The results of two calls. Each draws its arrays' alignment, but a vendor's calls draw alike,
  // since that decides whether it gets complex arrays.
  auto twice(auto call) {
    const std::mt19937 before = random;
    auto first = call();
    if (site.name == "vendor")
      random = before;
    return std::pair{std::move(first), call()};
  }

  const Site &site = GetParam();
  std::mt19937 random{std::uint32_t(std::hash<std::string>{}(site.name))};
  int round = 0;
};

inline void PrintTo(const Site &site, std::ostream *out) { *out << site.name; }

#define MGPU_TEST_AT_ALL_SITES(Suite)                                                              \
  INSTANTIATE_TEST_SUITE_P(At, Suite, testing::ValuesIn(all_sites()),                              \
                           testing::PrintToStringParamName())

} // namespace mgpu::test
