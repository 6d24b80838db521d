// Hard spectra on a real GPU, at orders past every block size. Small residuals and orthogonal
// vectors also prove the values, which are then the oracle for calls that want fewer results.
#include "tests/backends/runtime/real_gpu.hpp"
#include "tests/support/probed_matrix.hpp"

#include <mgpu.hpp>

namespace mgpu::test {
namespace {

enum class Spectrum : uint8_t { random, glued, multiple, graded, rank_one, defective };

template <class T> using RealOf = decltype(std::real(T()));
template <class T> constexpr bool has_two_parts = !std::is_same_v<T, RealOf<T>>;

struct Case {
  Spectrum spectrum;
  int range_end = 0;   // the elements are near overflow for 1, and near underflow for -1
  bool is_full = true; // or it keeps its zeros, on which the reductions have nothing to do
  int order = 4096;
};

// What mgpu gets is 2^exponent times `model`, exactly.
template <class T> struct Given {
  ProbedMatrix model;
  int exponent;
  matrix<T> on_gpu;
};

class LargeSpectra : public RealGpu {
protected:
  // Calls body(case) for these, and for each spectrum at a smaller order.
  void for_cases(std::initializer_list<Case> largest, auto body) {
    std::vector<Case> cases = largest;
    for (int spectrum = 0; spectrum <= int(Spectrum::defective); ++spectrum)
      cases.push_back({Spectrum(spectrum), int(random() % 3) - 1, random() % 2 == 0,
                       int(600 + random() % 600)});
    for (const Case &each : cases) {
      SCOPED_TRACE(testing::Message() << "spectrum " << int(each.spectrum) << ", order "
                                      << each.order << ", end of the range " << each.range_end);
      body(each);
      free_all_but(0);
    }
  }

  template <class T> std::complex<double> uniform() {
    std::uniform_real_distribution<double> part(-1, 1);
    const double re = part(random);
    return {re, has_two_parts<T> ? part(random) : 0};
  }
  template <class T> Probe unit_vector(int size) {
    Probe v(size);
    std::ranges::generate(v, [&] { return uniform<T>(); });
    return scaled_by(std::vector(size, 1 / length_of(v)), v);
  }

  template <class T> std::complex<double> element(const Case &of, int i, int j) {
    using Limits = std::numeric_limits<RealOf<T>>;
    const bool is_beside = std::abs(i - j) == 1;
    switch (of.spectrum) {
    case Spectrum::random:
      return uniform<T>();
    case Spectrum::glued: // Wilkinson's matrices of order 21
      return i == j                     ? std::abs(i % 21 - 10)
             : !is_beside               ? 0
             : std::max(i, j) % 21 == 0 ? std::sqrt(Limits::epsilon())
                                        : 1;
    case Spectrum::multiple:
      return i == j ? i % 4 - 1 : 0;
    case Spectrum::graded:
      return i == j || is_beside ? std::exp2(-double(i + j) * Limits::digits / of.order) : 0;
    case Spectrum::rank_one:
      return (1 + i % 3) * (1 + j % 3);
    case Spectrum::defective: // Jordan blocks of order 8, transposed
      return i == j ? i / 8 % 5 : i == j + 1 && i % 8 != 0 ? 1 : 0;
    }
    __builtin_unreachable();
  }

  template <class T> Given<T> placed(const ProbedMatrix &model, int exponent) {
    const double scale = std::ldexp(1.0, exponent);
    std::vector<T> values(model.data.size());
    std::ranges::transform(model.data, values.begin(), [&](std::complex<double> x) {
      if constexpr (has_two_parts<T>)
        return T(x * scale);
      else
        return T(x.real() * scale);
    });
    const matrix<T> on_gpu(on_device(values), model.rows, model.cols);
    return {fetched(on_gpu, exponent), exponent, on_gpu};
  }

  template <class T> Given<T> given(const Case &of, int rows, bool is_hermitian) {
    using Limits = std::numeric_limits<RealOf<T>>;
    const int n = of.order;
    ProbedMatrix a(rows, n, [&](int i, int j) { return element<T>(of, i, j); });
    if (of.is_full) {
      const Probe right = unit_vector<T>(n);
      a = a.reflected(rows == n ? right : unit_vector<T>(rows), right);
    }
    if (is_hermitian)
      a = {n, n, [&](int i, int j) { return (a(i, j) + std::conj(a(j, i))) / 2.0; }};
    // The norms are below 2^16.
    return placed<T>(a, of.range_end > 0   ? Limits::max_exponent - 18
                        : of.range_end < 0 ? Limits::min_exponent + 4
                                           : 0);
  }

  template <class T> matrix<T> new_matrix(int rows, int cols) {
    return {allocate<T>(size_t(rows) * cols), rows, cols};
  }
  template <class T> vector<T> new_vector(int size) { return {allocate<T>(size), size}; }
  template <class T> matrix<T> copy_of(matrix<T> a) {
    const matrix<T> other = new_matrix<T>(a.rows, a.cols);
    copy(other.data, a.data, sizeof(T) * a.rows * a.cols);
    return other;
  }

  template <class T> ProbedMatrix fetched(matrix<T> a, int exponent = 0) {
    const std::vector<T> values = fetch(a.data, size_t(a.rows) * a.cols);
    const double scale = std::ldexp(1.0, -exponent);
    return {a.rows, a.cols, [&](int i, int j) {
              return std::complex<double>(values[i + size_t(j) * a.rows]) * scale;
            }};
  }
  template <class T> Probe fetched(vector<T> x, int exponent) {
    return fetched(matrix<T>(x.data, x.size, 1), exponent).data;
  }

  // The suite's bound for an element, here for the Frobenius norm.
  template <class T> static double tolerance(int order) {
    return 8.0 * (order + 4) * std::numeric_limits<RealOf<T>>::epsilon();
  }
  static double largest(const Probe &values) {
    return std::abs(std::ranges::max(values, {}, [](auto x) { return std::abs(x); }));
  }
  static bool ascend(const Probe &values) {
    return std::ranges::is_sorted(values, {}, [](auto x) { return x.real(); });
  }
  template <class T> static void expect_values(const Probe &ours, const Probe &all, int first = 0) {
    const double bound = tolerance<T>(int(all.size())) * largest(all);
    for (size_t k = 0; k < ours.size(); ++k)
      ASSERT_LE(std::abs(ours[k] - all[first + k]), bound) << "value " << k;
  }
  template <class T> void expect_orthogonal(const ProbedMatrix &q) {
    const Probe x = random_probe(q.cols, random);
    EXPECT_LE(distance_between(q.adjoint_times(q * x), x), tolerance<T>(q.rows));
  }
  // a v = u diag(values)
  template <class T>
  void expect_pairs(const ProbedMatrix &a, double norm, const ProbedMatrix &v,
                    const ProbedMatrix &u, const Probe &values) {
    const Probe x = random_probe(v.cols, random);
    EXPECT_LE(distance_between(a * (v * x), u * scaled_by(values, x)), tolerance<T>(a.rows) * norm);
  }

  template <class T> auto either_half(matrix<T> a) {
    return random() % 2 == 0 ? lower(a) : upper(a);
  }

  template <class T> void check_hermitian(const Case &of) {
    const int n = of.order, first = int(random() % (n / 2)), count = n / 10;
    const Given<T> a = given<T>(of, n, true);
    const auto values = new_vector<RealOf<T>>(n);
    const matrix<T> vectors = copy_of(a.on_gpu), some_vectors = new_matrix<T>(n, count);
    ASSERT_EQ(heevd(automatic, job::vectors, either_half(vectors), values), 0);
    const Probe all = fetched(values, a.exponent);
    EXPECT_TRUE(ascend(all));
    const ProbedMatrix z = fetched(vectors);
    expect_orthogonal<T>(z);
    expect_pairs<T>(a.model, largest(all), z, z, all);

    ASSERT_EQ(heevd(automatic, job::values, either_half(copy_of(a.on_gpu)), values), 0);
    expect_values<T>(fetched(values, a.exponent), all);

    mgpu_int *const found = allocate<mgpu_int>(1 + n);
    ASSERT_EQ(heevx(automatic, selection::indices(first + 1, first + count), either_half(a.on_gpu),
                    found, values, some_vectors, found + 1),
              0);
    ASSERT_EQ(fetch(found, 1)[0], count);
    const Probe some = fetched(vector(values.data, count), a.exponent);
    expect_values<T>(some, all, first);
    const ProbedMatrix part = fetched(some_vectors);
    expect_orthogonal<T>(part);
    expect_pairs<T>(a.model, largest(all), part, part, some);
  }

  template <class T> void check_pencil(const Case &of) {
    const int n = of.order;
    const Given<T> a = given<T>(of, n, true);
    const Probe v = unit_vector<T>(n);
    const ProbedMatrix stiffness(n, n, [](int i, int j) {
      return i == j ? 1.5 : std::abs(i - j) == 1 ? -0.25 : 0;
    });
    const ProbedMatrix full = stiffness.reflected(v, v);
    const Given<T> b = placed<T>(
        {n, n, [&](int i, int j) { return (full(i, j) + std::conj(full(j, i))) / 2.0; }}, 0);
    const auto values = new_vector<RealOf<T>>(n);
    ASSERT_EQ(hegvd(automatic, 1, job::vectors, lower(a.on_gpu), lower(b.on_gpu), values), 0);
    const Probe w = fetched(values, a.exponent), x = random_probe(n, random);
    const ProbedMatrix z = fetched(a.on_gpu);
    EXPECT_TRUE(ascend(w));
    EXPECT_LE(distance_between(z.adjoint_times(b.model * (z * x)), x), tolerance<T>(n));
    EXPECT_LE(distance_between(a.model * (z * x), b.model * (z * scaled_by(w, x))),
              tolerance<T>(n) * largest(w));
  }

  template <class T> void check_svd(const Case &of) {
    const int n = of.order, m = n == 4096 ? n : n + int(random() % (2 * size_t(n)));
    const Given<T> a = given<T>(of, m, false);
    const auto values = new_vector<RealOf<T>>(n);
    const matrix<T> left = new_matrix<T>(m, n), right = new_matrix<T>(n, n);
    ASSERT_EQ(gesdd(automatic, copy_of(a.on_gpu), values, left, right), 0);
    const Probe s = fetched(values, a.exponent);
    EXPECT_TRUE(ascend({s.rbegin(), s.rend()}) && s.back().real() >= 0);
    const ProbedMatrix u = fetched(left), vt = fetched(right);
    const ProbedMatrix v(n, n, [&](int i, int j) { return std::conj(vt(j, i)); });
    expect_orthogonal<T>(u);
    expect_orthogonal<T>(v);
    expect_pairs<T>(a.model, largest(s), v, u, s);

    ASSERT_EQ(gesdd(automatic, a.on_gpu, values, matrix<T>(), matrix<T>()), 0);
    expect_values<T>(fetched(values, a.exponent), s);
  }

  template <class T> void check_general(const Case &of) {
    const int n = of.order;
    const Given<T> a = given<T>(of, n, false);
    const auto values = new_vector<T>(n), imaginary_parts = new_vector<T>(n);
    const matrix<T> vectors = new_matrix<T>(n, n);
    if constexpr (has_two_parts<T>)
      ASSERT_EQ(geev(automatic, a.on_gpu, values, matrix<T>(), vectors), 0);
    else
      ASSERT_EQ(geev(automatic, a.on_gpu, values, imaginary_parts, matrix<T>(), vectors), 0);
    constexpr std::complex<double> root(0, 1);
    const Probe sides = has_two_parts<T> ? Probe(n) : fetched(imaginary_parts, a.exponent);
    Probe w = fetched(values, a.exponent);
    std::ranges::transform(w, sides, w.begin(), [&](auto re, auto im) { return re + root * im; });
    const ProbedMatrix stored = fetched(vectors), z(n, n, [&](int i, int k) {
      return sides[k].real() > 0   ? stored(i, k) + root * stored(i, k + 1)
             : sides[k].real() < 0 ? stored(i, k - 1) - root * stored(i, k)
                                   : stored(i, k);
    });
    // The values of a defective matrix say nothing of its norm.
    const Probe image = a.model * unit_vector<T>(n);
    const double norm =
        std::max(largest(w), length_of(a.model.adjoint_times(image)) / length_of(image));
    expect_pairs<T>(a.model, norm, z, z, w);
    std::complex<double> trace = 0;
    for (int k = 0; k < n; ++k) {
      const auto column = z.data.begin() + ptrdiff_t(k) * n;
      ASSERT_NEAR(length_of({column, column + n}), 1, tolerance<T>(n)) << "vector " << k;
      trace += a.model(k, k);
    }
    EXPECT_LE(std::abs(std::reduce(w.begin(), w.end()) - trace),
              tolerance<T>(n) * norm * std::sqrt(n));
  }

  std::mt19937 random{20};
};

using enum Spectrum;
constexpr Case huge{Spectrum::random, 1}, tiny{Spectrum::random, -1};

#define MGPU_LARGE_SPECTRA_TEST(Name, check, ...)                                                  \
  MGPU_IN_PRECISION(Name##InS, check<float>, __VA_ARGS__)                                          \
  MGPU_IN_PRECISION(Name##InD, check<double>, __VA_ARGS__)                                         \
  MGPU_IN_PRECISION(Name##InC, check<std::complex<float>>, __VA_ARGS__)                            \
  MGPU_IN_PRECISION(Name##InZ, check<std::complex<double>>, __VA_ARGS__)
#define MGPU_IN_PRECISION(Name, check, ...)                                                        \
  TEST_P(LargeSpectra, Name) {                                                                     \
    for_cases({__VA_ARGS__}, [&](const Case &each) { check(each); });                              \
  }

MGPU_LARGE_SPECTRA_TEST(Hermitian, check_hermitian, huge, tiny, {glued}, {glued, 0, false},
                        {multiple}, {graded}, {rank_one})
MGPU_LARGE_SPECTRA_TEST(Generalised, check_pencil, huge, tiny, {glued})
MGPU_LARGE_SPECTRA_TEST(Singular, check_svd, huge, tiny, {glued}, {multiple}, {graded}, {rank_one},
                        {defective})
MGPU_LARGE_SPECTRA_TEST(General, check_general, {defective, 1})

MGPU_TEST_WITH_EACH_RUNTIME(LargeSpectra);

} // namespace
} // namespace mgpu::test
