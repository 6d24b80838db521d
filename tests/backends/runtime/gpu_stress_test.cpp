// Host calls on a real GPU at their limits. Each test needs the GPU and a process to itself.
#include "tests/backends/runtime/real_gpu.hpp"

#include <gmock/gmock.h>
#include <mgpu.h>
#include <mgpu_standard.h>

#include <malloc.h>

#include <barrier>
#include <chrono>
#include <numeric>
#include <random>
#include <thread>

namespace mgpu::test {
namespace {

using namespace std::chrono_literals;

constexpr int columns = MGPU_COL_MAJOR, plain = MGPU_NO_TRANS;

// Systems of small integers whose solutions are all ones. Their large elements lie on the
// antidiagonal, so that rows are swapped.
struct Systems {
  int n, count;
  std::vector<double> a, b;

  Systems(int n, int count, unsigned seed = 1)
      : n(n), count(count), a(size_t(n) * n * count), b(size_t(n) * count) {
    std::minstd_rand random(seed);
    for (size_t at = 0; at < a.size(); ++at) {
      const size_t i = at % n, j = at / n % n;
      a[at] = int(random() % 3) - 1 + (int(i + j) == n - 1 ? 2 * n : 0);
      b[at / n / n * n + i] += a[at];
    }
  }
};

template <class T> bool are_ones(const std::vector<T> &x, double tolerance = 1e-12) {
  return std::ranges::all_of(x, [&](T element) { return std::abs(element - 1) <= tolerance; });
}

class Stress : public RealGpu {
protected:
  size_t free_bytes() const {
    size_t free = 0, total = 0;
    EXPECT_EQ(runtime.call("cuMemGetInfo_v2", "hipMemGetInfo", &free, &total), 0);
    return free;
  }
};

TEST_P(Stress, AFullGpuFailsTheCallLeavesItsInputsAndRecovers) {
  const Systems given(2048, 1);
  const int n = given.n;
  double *a = on_device(given.a), *b = on_device(given.b);
  int *pivots = allocate<int>(n);
  const size_t own = allocations.size();
  for (size_t bytes = size_t(1) << 36U; bytes >= 4096;)
    bytes /= allocate<char>(bytes) ? 1 : 2;

  static std::string cause;
  mgpu_set_failure_handler([](const char *, const char *text) { cause = text; });
  EXPECT_EQ(LAPACKE_dgesv(columns, n, 1, a, n, pivots, b, n), MGPU_FAILURE);
  mgpu_set_failure_handler(nullptr);
  EXPECT_THAT(cause, testing::HasSubstr("out of memory"));
  free_all_but(own);
  EXPECT_TRUE(fetch(a, given.a.size()) == given.a && fetch(b, n) == given.b);

  EXPECT_EQ(LAPACKE_dgesv(columns, n, 1, a, n, pivots, b, n), 0);
  EXPECT_TRUE(are_ones(fetch(b, n)));
}

// A = x transpose(y) plus a large antidiagonal.
TEST_P(Stress, AMatrixMayHaveMoreThan2To31Elements) {
  constexpr int n = 46400;
  auto *a = allocate<float>(size_t(n) * n);
  if (!a)
    GTEST_SKIP() << "the GPU has less than 9 GB";
  std::vector<float> x(n), y(n), row_sums(n), column_sums(n);
  std::minstd_rand random(1);
  for (std::vector<float> *each : {&x, &y})
    std::ranges::generate(*each, [&] { return float(int(random() % 3) - 1); });
  const float sum_x = std::reduce(x.begin(), x.end()), sum_y = std::reduce(y.begin(), y.end());
  std::ranges::transform(x, row_sums.begin(), [&](float own) { return own * sum_y + 2 * n; });
  std::ranges::transform(y, column_sums.begin(), [&](float own) { return own * sum_x + 2 * n; });
  const float *ones = on_device(std::vector<float>(n, 1));
  auto *b = allocate<float>(n);

  cblas_sgemm(columns, plain, plain, n, n, 1, 1, on_device(x), n, on_device(y), 1, 0, a, n);
  cblas_saxpy(n, 2 * n, ones, 1, a + n - 1, n - 1);
  cblas_sgemv(columns, MGPU_TRANS, n, n, 1, a, n, ones, 1, 0, b, 1);
  EXPECT_TRUE(fetch(b, n) == column_sums);
  cblas_sgemv(columns, plain, n, n, 1, a, n, ones, 1, 0, b, 1);
  EXPECT_TRUE(fetch(b, n) == row_sums);
  EXPECT_EQ(LAPACKE_sgesv(columns, n, 1, a, n, allocate<int>(n), b, n), 0);
  EXPECT_TRUE(are_ones(fetch(b, n), n * std::numeric_limits<float>::epsilon()));
}

// Entry e is a one in column e % period. The last row is long enough to go in pieces.
TEST_P(Stress, ASparseMatrixMayHaveMoreThan2To31Entries) {
  constexpr int period = 4099, length = 500, m = 4300000;
  constexpr mgpu_int64 nnz = mgpu_int64(m + 20) * length;
  auto *values = allocate<float>(nnz);
  auto *col_ind = allocate<mgpu_int64>(nnz);
  if (!values || !col_ind)
    GTEST_SKIP() << "the GPU has less than 26 GB";
  const auto repeat = [&]<class T>(T *array, const std::vector<T> &first) {
    copy(array, first.data(), period * sizeof(T));
    for (mgpu_int64 done = period; done < nnz; done *= 2)
      copy(array + done, array, std::min(done, nnz - done) * sizeof(T));
  };
  std::vector<mgpu_int64> first_columns(period), starts(m + 1, nnz);
  std::iota(first_columns.begin(), first_columns.end(), 0);
  repeat(values, std::vector<float>(period, 1));
  repeat(col_ind, first_columns);

  std::vector<float> x(period), sums_before(period + 1), expected(m);
  std::ranges::generate(x, [random = std::minstd_rand(1)]() mutable { return random() % 8; });
  std::inclusive_scan(x.begin(), x.end(), sums_before.begin() + 1);
  const auto sum_before = [&](mgpu_int64 entry) {
    const mgpu_int64 periods = entry / period;
    return double(periods) * sums_before.back() + sums_before[entry % period];
  };
  for (int row = m - 1; row >= 0; --row) {
    starts[row] = mgpu_int64(row) * length;
    expected[row] = float(sum_before(starts[row + 1]) - sum_before(starts[row]));
  }
  const mgpu_int64 *row_ptr = on_device(starts);
  auto *y = allocate<float>(m);

  EXPECT_EQ(mgpu_csr_check_64(m, period, nnz, 0, row_ptr, col_ind), 0);
  mgpu_scsrmv_64(plain, m, period, nnz, 1, 0, values, row_ptr, col_ind, on_device(x), 0, y);
  EXPECT_TRUE(fetch(y, m) == expected);
  mgpu_scsrmv_64(MGPU_TRANS, m, period, nnz, 1, 0, values, row_ptr, col_ind,
                 on_device(std::vector<float>(m, 1)), 0, y);
  std::vector<float> counts(period);
  std::ranges::transform(first_columns, counts.begin(),
                         [](mgpu_int64 column) { return (nnz - 1 - column) / period + 1; });
  EXPECT_TRUE(fetch(y, period) == counts);
}

// The first is larger than the part that lists and infos on the host go in. The last problem is
// singular.
TEST_P(Stress, ABatchMayHaveMoreThan65535Problems) {
  for (auto [n, count] : {std::pair{2, (1 << 20) + 77}, {33, 65540}}) {
    Systems given(n, count);
    std::fill_n(given.a.rbegin(), n, 0);
    std::vector<int> expected(count), infos(count, 7);
    expected.back() = n;
    double *a = on_device(given.a), *b = on_device(given.b);
    int *pivots = allocate<int>(given.b.size());
    EXPECT_EQ(LAPACKE_dgesv_batch_strided(columns, n, 1, a, n, n * n, pivots, n, b, n, n, count,
                                          infos.data()),
              0);
    EXPECT_TRUE(infos == expected);
    EXPECT_TRUE(are_ones(fetch(b, given.b.size() - n)));

    // Each matrix times ones gives its right-hand side in every column.
    copy(a, given.a.data(), given.a.size() * sizeof(double));
    auto *c = allocate<double>(given.a.size());
    std::vector<const double *> each_a, ones(count, on_device(std::vector(size_t(n) * n, 1.0)));
    std::vector<double *> each_c;
    for (size_t at = 0; at < given.a.size(); at += size_t(n) * n) {
      each_a.push_back(a + at);
      each_c.push_back(c + at);
    }
    const double one = 1, zero = 0;
    cblas_dgemm_batch(columns, &plain, &plain, &n, &n, &n, &one, each_a.data(), &n, on_device(ones),
                      &n, &zero, each_c.data(), &n, 1, &count);
    const std::vector<double> product = fetch(c, given.a.size() - size_t(n) * n);
    size_t wrong = 0;
    for (size_t column = 0; column < product.size() / n; ++column)
      wrong += std::equal(&product[column * n], &product[column * n] + n, &given.b[column / n * n])
                   ? 0
                   : 1;
    EXPECT_EQ(wrong, 0);
  }
}

TEST_P(Stress, TheCallersContextStaysCurrent) {
  if (runtime.is_hip)
    GTEST_SKIP() << "HIP has none; the stand-in for it checks the device";
  double *x = on_device<double>({3, 4});
  void *own = nullptr, *current = nullptr;
  ASSERT_EQ(runtime.call("cuCtxCreate_v2", "", &own, 0, 0), 0);
  EXPECT_EQ(cblas_dnrm2(2, x, 1), 5);
  EXPECT_EQ(runtime.call("cuCtxGetCurrent", "", &current), 0);
  EXPECT_EQ(current, own);
  runtime.call("cuCtxDestroy_v2", "", own);
}

// The death test's process has no GPU runtime when it registers the first handler, so that one runs
// after the runtime's own.
double *left_on_gpu;
void call_at_exit() {
  double on_host[] = {3, 4};
  if (left_on_gpu)
    cblas_dscal(2, 2, left_on_gpu, 1);
  if (left_on_gpu && cblas_dnrm2(2, on_host, 1) == 5)
    fputs("the host's arrays still work\n", stderr);
}
const int is_registered = atexit(call_at_exit);

TEST_P(Stress, CallsDuringExitDoNotCrash) {
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  const auto leave = [&] {
    left_on_gpu = on_device<double>({3, 4});
    std::thread([] {
      for (;; std::this_thread::sleep_for(100us))
        cblas_dscal(2, 1, left_on_gpu, 1);
    }).detach();
    atexit(call_at_exit);
    std::this_thread::sleep_for(200ms);
    exit(is_registered);
  };
  EXPECT_EXIT(leave(), testing::ExitedWithCode(0), "still work(.|\n)*still work");
}

// Each takes a deep product, a system, a batch and a dot product in turn, which all need workspace.
TEST_P(Stress, SixteenThreadsStayRightForAMinuteInBoundedMemory) {
  constexpr int threads = 16, n = 600, small = 12, count = 2500;
  void *context = nullptr;
  runtime.call("cuCtxGetCurrent", "no counterpart", &context);
  std::vector<std::pair<size_t, size_t>> free_and_used;
  const auto note_memory = [&]() noexcept {
    free_and_used.emplace_back(free_bytes(), mallinfo2().uordblks);
  };
  std::barrier rest(threads, note_memory);
  std::atomic<long> rounds = 0;
  std::vector<std::jthread> workers;
  workers.reserve(threads);
  for (unsigned own = 1; own <= threads; ++own) {
    const Systems large(n, 1, own), many(small, count, own);
    const double *given[] = {on_device(large.a), on_device(large.b), on_device(many.a),
                             on_device(many.b)};
    const double square = std::inner_product(large.a.begin(), large.a.end(), large.a.begin(), 0.0);
    auto *a = allocate<double>(large.a.size()), *x = allocate<double>(n + many.b.size() + 2);
    int *pivots = allocate<int>(many.b.size()), *infos = allocate<int>(count + 1);
    workers.emplace_back([=, this, &rest, &rounds] {
      void *stream = nullptr;
      runtime.call("cuCtxSetCurrent", "no counterpart", context);
      EXPECT_EQ(runtime.call("cuStreamCreate", "hipStreamCreateWithFlags", &stream, 1), 0);
      double *batch_x = x + n, *sums = batch_x + ptrdiff_t(small) * count;
      std::vector<double> results(sums + 2 - x);
      const auto is_right = [&] {
        int status = mgpu_stream_dcopy(stream, n * n, given[0], 1, a, 1);
        status |= mgpu_stream_dcopy(stream, n, given[1], 1, x, 1);
        status |= mgpu_stream_dgemm(stream, columns, plain, plain, 1, 1, n * n, 1 / square, a, 1, a,
                                    n * n, 0, sums, 1);
        status |= mgpu_stream_ddot(stream, n * n, a, 1, a, 1, sums + 1);
        status |= mgpu_stream_dscal(stream, 1, 1 / square, sums + 1, 1);
        status |= mgpu_stream_dgesv(stream, columns, n, 1, a, n, pivots, x, n, infos + count);
        status |= mgpu_stream_dcopy(stream, small * small * count, given[2], 1, a, 1);
        status |= mgpu_stream_dcopy(stream, small * count, given[3], 1, batch_x, 1);
        status |=
            mgpu_stream_dgesv_batch_strided(stream, columns, small, 1, a, small, small * small,
                                            pivots, small, batch_x, small, small, count, infos);
        const size_t bytes = results.size() * sizeof(double);
        status |= runtime.is_hip
                      ? runtime.call("", "hipMemcpyDtoHAsync", results.data(), x, bytes, stream)
                      : runtime.call("cuMemcpyAsync", "", results.data(), x, bytes, stream);
        status |= runtime.call("cuStreamSynchronize", "hipStreamSynchronize", stream);
        return status == 0 && are_ones(results);
      };
      for (const auto length : {0s, 10s, 50s}) { // the first lets all start together
        for (const auto end = std::chrono::steady_clock::now() + length;
             std::chrono::steady_clock::now() < end && !HasFailure(); ++rounds)
          EXPECT_TRUE(is_right()) << "thread " << own;
        rest.arrive_and_wait();
      }
      runtime.call("cuStreamDestroy_v2", "hipStreamDestroy", stream);
    });
  }
  workers.clear();
  const auto [free, used] = free_and_used[1];
  std::printf("%ld rounds; in the last 50 s the GPU's used memory grew by %ld bytes, and the "
              "heap by %ld\n",
              rounds.load(), long(free - free_and_used[2].first),
              long(free_and_used[2].second - used));
  EXPECT_GE(free_and_used[2].first, free);
  EXPECT_LE(free_and_used[2].second, used + (1U << 20U));
}

MGPU_TEST_WITH_EACH_RUNTIME(Stress);

} // namespace
} // namespace mgpu::test
