#include "harness.hpp"

#include <mgpu.h>
#include <mgpu_standard.h>

#include <limits>

namespace {

// `count` random matrices of order n, and room for their factors.
struct Problem {
  int n;
  int64_t count;
  DeviceArray<double> original = random_array<double>(count * n * n, 3);
  DeviceArray<double> factors{count * n * n};
  DeviceArray<int> pivots{count * n}, info{count};

  Contender contender(std::function<void()> run) const {
    return {std::move(run), [this] { factors.copy_from(original); }};
  }

  // P A x = L U x for a random x, and no multiplier is above 1.
  void check() const {
    const int n = this->n;
    const int64_t count = this->count, rows = count * n;
    const auto probe = random_array<double>(rows, 4);
    const DeviceArray<double> u_x(rows), lu_x(rows), a_x(rows);
    const double *a = original.data(), *lu = factors.data(), *x = probe.data();
    const int *ipiv = pivots.data();
    double *y = u_x.data(), *left = a_x.data(), *right = lu_x.data();
#pragma omp target teams distribute parallel for is_device_ptr(a, lu, x, y, left)
    for (int64_t row = 0; row < rows; ++row) {
      const int64_t i = row % n, first = row - i;
      y[row] = left[row] = 0;
      for (int64_t j = 0; j < n; ++j) {
        left[row] += a[(first + j) * n + i] * x[first + j];
        y[row] += j >= i ? lu[(first + j) * n + i] * x[first + j] : 0;
      }
    }
#pragma omp target teams distribute parallel for is_device_ptr(lu, y, right)
    for (int64_t row = 0; row < rows; ++row) {
      const int64_t i = row % n, first = row - i;
      right[row] = y[row];
      for (int64_t j = 0; j < i; ++j) {
        const double l = lu[(first + j) * n + i];
        right[row] += __builtin_fabs(l) <= 1 + 1e-15 ? l * y[first + j] : __builtin_nan("");
      }
    }
#pragma omp target teams distribute parallel for is_device_ptr(ipiv, left)
    for (int64_t m = 0; m < count; ++m)
      for (int64_t k = 0; k < n; ++k)
        std::swap(left[m * n + k], left[m * n + ipiv[m * n + k] - 1]);
    require_close(lu_x, a_x, 4.0 * n * n * std::numeric_limits<double>::epsilon());
  }
};

using BatchFactor = void(int64_t count, int order, double *a, int *pivots, int *info);

template <int N> void by_thread(int64_t count, int order, double *a, int *pivots, int *info) {
#pragma omp target teams distribute parallel for is_device_ptr(a, pivots, info)
  for (int64_t i = 0; i < count; ++i) {
    const int n = N == at_run_time ? order : N;
    dgetrf_(&n, &n, a + i * n * n, &n, pivots + i * n, info + i);
  }
}

template <int N> void by_team(int64_t count, int /*order*/, double *a, int *pivots, int *info) {
#pragma omp target teams distribute is_device_ptr(a, pivots, info) num_teams(count)                \
    thread_limit(N + main_wave)
  for (int64_t i = 0; i < count; ++i)
    info[i] = LAPACKE_dgetrf(MGPU_COL_MAJOR, N, N, a + i * N * N, N, pivots + i * N);
}

template <int N, int Threads = N>
void by_collective(int64_t count, int order, double *a, int *pivots, int *info) {
#pragma omp target teams is_device_ptr(a, pivots, info) num_teams(count) thread_limit(Threads)
#pragma omp parallel
  for (int64_t i = omp_get_team_num(); i < count; i += omp_get_num_teams()) {
    const int n = N == at_run_time ? order : N;
    const int result = mgpu_team_dgetrf(MGPU_COL_MAJOR, n, n, a + i * n * n, n, pivots + i * n);
    if (omp_get_thread_num() == 0)
      info[i] = result;
  }
}

Case in_kernel(const std::string &site, int n, BatchFactor *factor) {
  return {"dgetrf/" + site + "/" + std::to_string(n), [=]() -> std::vector<Result> {
            const int64_t count = batch_elements / n / n;
            const Problem ours{n, count}, peers{n, count};
            const DeviceArray<double *> matrices = addresses_in(peers.factors, n * n);
            const auto ms =
                race(Clock::host,
                     {ours.contender([&] {
                        factor(count, n, ours.factors.data(), ours.pivots.data(), ours.info.data());
                      }),
                      peers.contender([&] {
                        cublas()("cublasDgetrfBatched", cublas().handle, n, matrices.data(), n,
                                 peers.pivots.data(), peers.info.data(), int(count));
                      })});
            ours.check();
            peers.check();
            return {{"", ms[0], "cublasDgetrfBatched", ms[1]}};
          }};
}

Case whole_gpu(int n) {
  return {"dgetrf/gpu/" + std::to_string(n), [n]() -> std::vector<Result> {
            const Problem ours{n, 1}, peers{n, 1};
            int work_size = 0;
            cusolver()("cusolverDnDgetrf_bufferSize", cusolver().handle, n, n, peers.factors.data(),
                       n, &work_size);
            const DeviceArray<double> work(work_size);
            const auto ms = race(Clock::device_events,
                                 {ours.contender([&] {
                                    require_success(mgpu_stream_dgetrf(
                                        nullptr, MGPU_COL_MAJOR, n, n, ours.factors.data(), n,
                                        ours.pivots.data(), ours.info.data()));
                                  }),
                                  peers.contender([&] {
                                    cusolver()("cusolverDnDgetrf", cusolver().handle, n, n,
                                               peers.factors.data(), n, work.data(),
                                               peers.pivots.data(), peers.info.data());
                                  })});
            ours.check();
            peers.check();
            return {{"", ms[0], "cusolverDnDgetrf", ms[1]}};
          }};
}

} // namespace

std::vector<Case> getrf_cases() {
  return {in_kernel("thread", 4, by_thread<4>),
          in_kernel("thread", 8, by_thread<8>),
          in_kernel("collective", 32, by_collective<32>),
          in_kernel("collective", 64, by_collective<64>),
          in_kernel("team", 64, by_team<64>),
          in_kernel("thread-run-time", 8, by_thread<at_run_time>),
          in_kernel("collective-run-time", 32, by_collective<at_run_time, 32>),
          whole_gpu(1024),
          whole_gpu(4096),
          whole_gpu(16384)};
}
