// Conjugate gradients in one kernel and as blocking host calls, against the vendor's calls.
#include "examples/cg_small.h"
#include "sparse_peer.hpp"

#include <mgpu.h>

#include <cmath>
#include <random>

namespace {

constexpr int side = 16, n = side * side, systems = 4096;
constexpr double tolerance = 1e-10;

Pattern squares_on_the_diagonal(int count) {
  Pattern pattern{count * n};
  for (int row = 0; row < count * n; ++row) {
    const int x = row % side, y = row / side % side;
    for (const auto &[is_inside, step] :
         {std::pair{y > 0, -side}, {x > 0, -1}, {true, 0}, {x < side - 1, 1}, {y < side - 1, side}})
      if (is_inside)
        pattern.columns.push_back(row + step);
    pattern.end_row();
  }
  return pattern;
}

// Of a Laplacian, with a random loss at each point.
std::vector<double> values_of(const Pattern &pattern) {
  std::mt19937_64 random(8);
  std::uniform_real_distribution<double> diagonal(4, 4.2);
  std::vector<double> values(pattern.entries());
  for (int row = 0; row < pattern.rows(); ++row)
    for (int at = pattern.row_starts[row]; at < pattern.row_starts[row + 1]; ++at)
      values[at] = pattern.columns[at] == row ? diagonal(random) : -1;
  return values;
}

struct PeerBlas {
  int size;

  double dot(const double *x, const double *y) const {
    double result = 0;
    cublas()("cublasDdot_v2", cublas().handle, size, x, 1, y, 1, &result);
    return result;
  }
  void axpy(double alpha, const double *x, double *y) const {
    cublas()("cublasDaxpy_v2", cublas().handle, size, &alpha, x, 1, y, 1);
  }
  void copy(const double *x, double *y) const {
    cublas()("cublasDcopy_v2", cublas().handle, size, x, 1, y, 1);
  }
  void scal(double alpha, double *x) const {
    cublas()("cublasDscal_v2", cublas().handle, size, &alpha, x, 1);
  }
  static void finish() { cudart()("cudaDeviceSynchronize"); }
};

struct BlockingBlas {
  int size;

  double dot(const double *x, const double *y) const { return cblas_ddot(size, x, 1, y, 1); }
  void axpy(double alpha, const double *x, double *y) const {
    cblas_daxpy(size, alpha, x, 1, y, 1);
  }
  void copy(const double *x, double *y) const { cblas_dcopy(size, x, 1, y, 1); }
  void scal(double alpha, double *x) const { cblas_dscal(size, alpha, x, 1); }
  static void finish() {}
};

void solve_as_one(const auto &blas, const auto &multiply_p, double *x, double *r, double *p,
                  double *q) {
  blas.copy(r, p);
  double squares = blas.dot(r, r);
  for (const double enough = tolerance * tolerance * squares; squares > enough;) {
    multiply_p();
    const double step = squares / blas.dot(p, q), before = squares;
    blas.axpy(step, p, x);
    blas.axpy(-step, q, r);
    squares = blas.dot(r, r);
    blas.scal(squares / before, p);
    blas.axpy(1, r, p);
  }
  blas.finish();
}

std::vector<Result> solve_all(int count, bool in_one_kernel) {
  const int unknowns = count * n;
  const Pattern all = squares_on_the_diagonal(count); // whose start is each system's pattern
  const DeviceArray<int> starts(all.row_starts), columns(all.columns);
  const DeviceArray<double> values(values_of(all)), zeros{std::vector<double>(unknowns)};
  const DeviceArray<double> ours(unknowns), peers(unknowns), r(unknowns), work(2 * unknowns);
  const auto b = random_array<double>(unknowns, 9);
  double *p = work.data(), *q = p + unknowns;
  const PeerProduct multiply_p(unknowns, starts, columns, values.data(), p, q);
  const auto start = [&](const DeviceArray<double> &x) {
    return [&] { x.copy_from(zeros), r.copy_from(b); };
  };
  const auto multiply_by_mgpu = [&] {
    mgpu_dcsrmv(MGPU_NO_TRANS, unknowns, unknowns, all.entries(), 1, 0, values.data(),
                starts.data(), columns.data(), p, 0, q);
  };
  const auto by_mgpu = [&] {
    if (in_one_kernel)
      solve_each(count, n, all.row_starts[n], values.data(), starts.data(), columns.data(),
                 tolerance, ours.data(), r.data(), work.data());
    else
      solve_as_one(BlockingBlas{unknowns}, multiply_by_mgpu, ours.data(), r.data(), p, q);
  };
  const auto by_peer = [&] {
    solve_as_one(PeerBlas{unknowns}, multiply_p, peers.data(), r.data(), p, q);
  };
  const auto ms = race(Clock::host, {{by_mgpu, start(ours)}, {by_peer, start(peers)}});
  require_close(ours, peers, 1000 * tolerance);
  return {{"", ms[0], "cusparseSpMV and cublas calls on the block-diagonal system", ms[1]}};
}

// 1000 calls of each, which all wait.
std::vector<Result> repeat_blocking(bool is_dot) {
  constexpr int size = 32768, calls = 1000;
  const auto x = random_array<double>(size, 1), ours = random_array<double>(size, 2),
             peers = random_array<double>(size, 2);
  const auto repeat = [&](const auto &blas, double *y, double &sum) {
    for (int call = 0; call < calls; ++call)
      if (is_dot)
        sum = blas.dot(x.data(), y);
      else
        blas.axpy(1.0 / calls, x.data(), y), blas.finish();
  };
  double sums[2] = {};
  const auto ms = race(Clock::host, {{[&] { repeat(BlockingBlas{size}, ours.data(), sums[0]); }},
                                     {[&] { repeat(PeerBlas{size}, peers.data(), sums[1]); }}});
  require_close(ours, peers, product_tolerance<double>(calls));
  if (!(std::abs(sums[0] - sums[1]) <= product_tolerance<double>(size)))
    throw std::runtime_error("the dot products differ");
  return {{"", ms[0], is_dot ? "cublasDdot" : "cublasDaxpy and a wait", ms[1]}};
}

} // namespace

std::vector<Case> cg_cases() {
  std::vector<Case> cases = {{"cg/team/4096x256", [] { return solve_all(systems, true); }},
                             {"daxpy/gpu/blocking-32768", [] { return repeat_blocking(false); }},
                             {"ddot/gpu/blocking-32768", [] { return repeat_blocking(true); }}};
  for (const int count : {128, 4096, 32768})
    cases.push_back(
        {"cg/gpu/blocking-" + std::to_string(count * n), [=] { return solve_all(count, false); }});
  return cases;
}
