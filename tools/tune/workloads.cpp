#include "tools/tune/workloads.hpp"

#include <mgpu/batch.hpp>

#include <complex>

namespace mgpu::tune {
namespace {

template <class T> struct Views {
  using Real = decltype(std::abs(T()));

  explicit Views(const Operands &given)
      : n(given.n), count(given.count), integers(given.integers), a(square(given.a)),
        b(square(given.b)), c(square(given.c)) {}

  matrix<T> square(void *data) const { return {static_cast<T *>(data), n, n}; }
  vector<T> all_of(matrix<T> m) const { return {m.data, n * n}; }
  vector<Real> values() const { return {reinterpret_cast<Real *>(c.data), n}; }
  auto each(auto view) const { return spaced(view, n * n); }

  int n, count, *integers;
  matrix<T> a, b, c;
};

template <class T> std::vector<Routine> routines_of(char precision) {
  using enum Routine::Output;
  using Kind = Routine::Kind;
  using V = const Views<T> &;
  constexpr bool is_real = std::is_floating_point_v<T>;
  std::vector<Routine> all;
  const auto add = [&](const char *name, Kind kind, Routine::Output output, void (*call)(V)) {
    all.push_back({precision + std::string(name), kind, output,
                   [call](const Operands &given) { call(Views<T>(given)); }});
  };
  add("axpy", Kind::vectors, b, [](V v) { axpy(automatic, 2, v.all_of(v.a), v.all_of(v.b)); });
  add("gemv", Kind::matrix, c,
      [](V v) { gemv(automatic, 1, v.a, v.b.column(0), 0, v.c.column(0)); });
  add("trsv", Kind::matrix, b, [](V v) { trsv(automatic, lower(v.a), v.b.column(0)); });
  add("gemm", Kind::matrix, c, [](V v) { gemm(automatic, 1, v.b, v.b, 0, v.c); });
  add("symm", Kind::matrix, c, [](V v) { symm(automatic, 1, lower(v.b), v.b, 0, v.c); });
  add("syrk", Kind::matrix, c, [](V v) { syrk(automatic, 1, v.b, 0, lower(v.c)); });
  add("trmm", Kind::matrix, b, [](V v) { trmm(automatic, 1, lower(v.a), v.b); });
  add("trsm", Kind::matrix, b, [](V v) { trsm(automatic, 1, lower(v.a), v.b); });
  add("getrf", Kind::matrix, a, [](V v) { getrf(automatic, v.a, v.integers); });
  add("gesv", Kind::matrix, b, [](V v) { gesv(automatic, v.a, v.integers, v.b.column(0)); });
  add("potrf", Kind::matrix, a, [](V v) { potrf(automatic, lower(v.a)); });
  add("trtri", Kind::matrix, a, [](V v) { trtri(automatic, lower(v.a)); });
  add("geqrf", Kind::matrix, a, [](V v) { geqrf(automatic, v.a, v.c.column(0)); });
  add(is_real ? "syevd" : "heevd", Kind::matrix, values,
      [](V v) { heevd(automatic, job::vectors, lower(v.b), v.values()); });
  add("gesdd", Kind::matrix, values,
      [](V v) { gesdd(automatic, v.b, v.values(), matrix<T>(), matrix<T>()); });
  add("gemm_batch", Kind::batch, c, [](V v) {
    gemm(strided_batch(automatic, v.count), 1, v.each(v.b), v.each(v.b), 0, v.each(v.c));
  });
  add("trsm_batch", Kind::batch, b,
      [](V v) { trsm(strided_batch(automatic, v.count), 1, v.each(lower(v.a)), v.each(v.b)); });
  add("getrf_batch", Kind::batch, a, [](V v) {
    getrf(strided_batch(automatic, v.count, v.integers), v.each(v.a),
          spaced(v.integers + v.count, v.n));
  });
  add("potrf_batch", Kind::batch, a,
      [](V v) { potrf(strided_batch(automatic, v.count, v.integers), v.each(lower(v.a))); });
  return all;
}

} // namespace

std::vector<Routine> routines_in(char precision) {
  return precision == 's'   ? routines_of<float>(precision)
         : precision == 'd' ? routines_of<double>(precision)
         : precision == 'c' ? routines_of<std::complex<float>>(precision)
                            : routines_of<std::complex<double>>(precision);
}

} // namespace mgpu::tune
