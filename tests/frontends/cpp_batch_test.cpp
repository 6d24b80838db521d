// A batch in C++ does what a loop of the same calls does.
#include <gmock/gmock.h>
#include <mgpu/batch.hpp>

#include <complex>
#include <random>

namespace {

class CppBatch : public testing::Test {
protected:
  using Z = std::complex<double>;
  static constexpr int count = 3, room = 40;

  struct Arrays {
    std::vector<Z> a, b, c, values = std::vector<Z>(count);
    std::vector<double> reals = std::vector<double>(size_t(count) * room);
    std::vector<int> pivots = std::vector<int>(size_t(count) * room, 4);
    std::vector<int> infos = std::vector<int>(count);

    Arrays() {
      std::mt19937 random(1);
      std::uniform_real_distribution<double> uniform(0.1, 1);
      for (std::vector<Z> *array : {&a, &b, &c})
        for (int i = 0; i < count * room; ++i)
          array->emplace_back(uniform(random) + (i % room % 6 == 0 ? 9 : 0), uniform(random));
    }
    bool operator==(const Arrays &) const = default;
  };

  static auto of(Z *data, int rows, int cols) { return mgpu::matrix(data, rows, cols, 5); }

  // routine(scope, at, arrays) passes each view and the pivots through at().
  template <bool HasGroups = true> static void expect_the_loops_results(auto routine) {
    const auto in_turn = [&](Arrays &arrays, auto scope) {
      for (int i = 0; i < count; ++i)
        routine(
            scope(),
            [i]<class View>(View view) {
              if constexpr (std::is_pointer_v<View>)
                view += i * room;
              else
                view.data += i * room;
              return view;
            },
            arrays);
    };
    const auto apart = [](auto view) { return mgpu::spaced(view, room); };
    Arrays expected, strided, on_stream, grouped;
    in_turn(expected, [] { return mgpu::automatic; });
    EXPECT_FALSE(expected == Arrays());
    EXPECT_EQ(
        routine(mgpu::strided_batch(mgpu::automatic, count, strided.infos.data()), apart, strided),
        0);
    EXPECT_TRUE(strided == expected);
    EXPECT_EQ(routine(mgpu::strided_batch(mgpu::stream(nullptr), count, on_stream.infos.data()),
                      apart, on_stream),
              0);
    EXPECT_TRUE(on_stream == expected);
    if constexpr (HasGroups) {
      mgpu::grouped_batch batch(mgpu::automatic);
      in_turn(grouped, [&] { return batch.add(); });
      EXPECT_TRUE(grouped == Arrays()) << "nothing runs before run()";
      EXPECT_EQ(batch.run(grouped.infos.data()), 0);
      EXPECT_TRUE(grouped == expected);
    }
  }
};

#define CALL(...)                                                                                  \
  [](auto scope, auto at, Arrays &arrays) {                                                        \
    using namespace mgpu;                                                                          \
    [[maybe_unused]] Z *a = arrays.a.data(), *b = arrays.b.data(), *c = arrays.c.data();           \
    [[maybe_unused]] double *r = arrays.reals.data();                                              \
    [[maybe_unused]] int *p = arrays.pivots.data();                                                \
    return __VA_ARGS__;                                                                            \
  }

TEST_F(CppBatch, Blas) {
  expect_the_loops_results(CALL(axpy(scope, Z(1, 2), at(vector(a + 6, 4, -2)), at(vector(b, 4)))));
  expect_the_loops_results(CALL(scal(scope, 3, at(vector(a, 4)))));
  expect_the_loops_results(CALL(mgpu::copy(scope, at(vector(a, 4, 2)), at(vector(b, 4)))));
  expect_the_loops_results(
      CALL(gemv(scope, 2, at(adjoint(of(a, 3, 4))), at(vector(b, 3)), Z(0, 1), at(vector(c, 4)))));
  expect_the_loops_results(
      CALL(gerc(scope, 2, at(vector(a, 3)), at(vector(b, 4)), at(of(c, 3, 4)))));
  expect_the_loops_results(
      CALL(gemm(scope, Z(1, 2), at(transposed(of(a, 2, 3))), at(of(b, 2, 4)), 3, at(of(c, 3, 4)))));
  expect_the_loops_results(CALL(herk(scope, 2, at(of(a, 3, 2)), 3, at(upper(of(c, 3, 3))))));
  expect_the_loops_results(CALL(trsm(scope, 2, at(of(b, 2, 3)), at(lower(of(a, 3, 3))))));
  expect_the_loops_results(CALL(dgmm(scope, at(of(a, 3, 4)), at(vector(b, 4)), at(of(c, 3, 4)))));
}

TEST_F(CppBatch, Lapack) {
  expect_the_loops_results(CALL(getrf(scope, at(of(a, 4, 4)), at(p))));
  expect_the_loops_results(CALL(getrs(scope, at(adjoint(of(a, 4, 4))), at(p), at(vector(b, 4)))));
  expect_the_loops_results(CALL(getri(scope, at(of(a, 4, 4)), at(p))));
  expect_the_loops_results(CALL(potrf(scope, at(lower(of(a, 4, 4))))));
  expect_the_loops_results(CALL(potrs(scope, at(upper(of(a, 4, 4))), at(of(b, 4, 2)))));
  expect_the_loops_results(CALL(gels(scope, at(of(a, 5, 3)), at(of(b, 5, 2)))));
  expect_the_loops_results<false>(CALL(gesv(scope, at(of(a, 4, 4)), at(p), at(of(b, 4, 2)))));
  expect_the_loops_results<false>(CALL(geqrf(scope, at(of(a, 5, 3)), at(vector(b, 3)))));
  expect_the_loops_results<false>(CALL(
      gtsv(scope, at(vector(a, 3)), at(vector(b, 4)), at(vector(c, 3)), at(vector(a + 9, 4)))));
  expect_the_loops_results<false>(
      CALL(heev(scope, job::vectors, at(lower(of(a, 4, 4))), at(vector(r, 4)))));
  expect_the_loops_results<false>(
      CALL(gesvd(scope, at(of(a, 5, 3)), at(vector(r, 3)), at(of(b, 5, 3)), at(of(c, 3, 3)),
                 at(vector(r + 9, 3)))));
}

TEST_F(CppBatch, EachDotProductHasItsValue) {
  const double x[] = {1, 2, 3, 4, 5, 6}, shared[] = {1, 10};
  double values[3] = {};
  mgpu::dot(mgpu::strided_batch(mgpu::automatic, 3, values), mgpu::spaced(mgpu::vector(x, 2), 2),
            mgpu::spaced(mgpu::vector(shared, 2), 0));
  EXPECT_THAT(values, testing::ElementsAre(21, 43, 65));

  mgpu::grouped_batch batch(mgpu::stream(nullptr));
  for (const int size : {1, 1, 3})
    mgpu::dot(batch.add(), mgpu::vector(x, size), mgpu::vector(x + 1, size));
  EXPECT_EQ(batch.run(values), 0);
  EXPECT_THAT(values, testing::ElementsAre(2, 2, 20));
}

TEST_F(CppBatch, CallsThatMakeNoBatchStopTheProgram) {
  double a[4] = {};
  int pivots[2];
  mgpu::grouped_batch batch(mgpu::automatic);
  EXPECT_EQ(batch.run(), 0);
  mgpu::getrf(batch.add(), mgpu::matrix(a, 2, 2), pivots);
  const testing::ExitedWithCode stops(1);
  EXPECT_EXIT(batch.run(), stops, "needs an array for the infos");
  EXPECT_EXIT(mgpu::scal(batch.add(), 2, mgpu::vector(a, 4)), stops, "of one routine");
  EXPECT_EXIT(mgpu::getrf(batch.add(), mgpu::matrix<double, 2, 2, mgpu::row_major>(a), pivots),
              stops, "one layout");
}

} // namespace
